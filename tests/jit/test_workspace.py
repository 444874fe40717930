import pytest

from goodarms.jit.workspace import (
    WorkspaceExhaustedError,
    allocate_floats,
    allocate_integers,
    allocate_table,
    create_workspace,
    reset_workspace,
)


@pytest.mark.parametrize("allocate", [allocate_floats, allocate_integers])
def test_allocations_are_disjoint_and_zeroed_after_reset(allocate):
    workspace = create_workspace(5)
    first, second = allocate(workspace, 2), allocate(workspace, 3)
    first[:], second[:] = 1, 2
    assert (first.tolist(), second.tolist()) == ([1, 1], [2, 2, 2])
    reset_workspace(workspace)
    assert allocate(workspace, 5).tolist() == [0] * 5


@pytest.mark.parametrize("size", [-1, 6])
def test_allocation_rejects_size_outside_arena(size):
    with pytest.raises(WorkspaceExhaustedError):
        allocate_floats(create_workspace(5), size)


def test_table_keeps_contents_after_reset():
    workspace = create_workspace(0)
    allocate_table(workspace)[3] = 7
    reset_workspace(workspace)
    assert [allocate_table(workspace)[3] for _ in range(2)] == [7, 0]
