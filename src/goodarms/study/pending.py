"""The ids of each arm's pending requests."""

from array import array

from goodarms.study.events import Request

_END = -1


class PendingRequests:
    """A queue per arm, as linked lists in flat arrays. A `deque` per arm would take 760 bytes each."""

    def __init__(self, arm_count: int) -> None:
        self._oldest_ids, self._newest_ids = array("q", [_END]) * arm_count, array("q", [_END]) * arm_count
        self._next_ids = array("q")  # by request id: the next pending request for the same arm
        # Linking waits until an id is needed, which keeps a large ask fast.
        self._unlinked: list[Request] = []

    def add_request(self, request: Request) -> None:
        """Append the ids of `request`, which must follow all earlier ids."""
        self._unlinked.append(request)

    def get_oldest(self, arm: int) -> int | None:
        """Return the id of the oldest pending request for `arm`, or None."""
        if self._unlinked:
            self._link_requests()
        return None if (request_id := self._oldest_ids[arm]) == _END else request_id

    def pop_oldest(self, arm: int) -> int:
        """Remove the oldest pending request for `arm`, and return its id."""
        request_id = self.get_oldest(arm)
        assert request_id is not None
        self._oldest_ids[arm] = self._next_ids[request_id]
        return request_id

    def _link_requests(self) -> None:
        oldest_ids, newest_ids, next_ids = self._oldest_ids, self._newest_ids, self._next_ids
        for first_id, arms in self._unlinked:
            for request_id, arm in enumerate(arms, first_id):
                next_ids.append(_END)
                if oldest_ids[arm] == _END:
                    oldest_ids[arm] = request_id
                else:
                    next_ids[newest_ids[arm]] = request_id
                newest_ids[arm] = request_id
        self._unlinked.clear()
