"""The numba typing and lowering of `assume_started` and `expose_record`."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import lower_builtin, lower_getattr, type_callable

from goodarms.jit.decorators import assume_started


@type_callable(assume_started)
def _type_assume_started(context: Any) -> Callable:
    return lambda state: types.none


@lower_builtin(assume_started, types.Any)
def _lower_assume_started(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    if isinstance(signature.args[0], types.Generator):
        # A generator's first field is its resume index, which is 0 only before it starts.
        resume_index = builder.load(cgutils.gep_inbounds(builder, arguments[0], 0, 0))
        builder.assume(builder.icmp_signed("!=", resume_index, resume_index.type(0)))
    return context.get_dummy_value()


def register_record(owner: type, name: str, field: str) -> None:
    """Compile `value.name` as a reference to `value.field[0]`, for each instance of the named tuple `owner`.

    The public mechanisms fail: a generator copies a record that is a field, `overload_attribute` returns a copy,
    and with `inline="always"` numba eliminates stores that it wrongly considers dead.
    """
    index = owner._fields.index(field)  # type: ignore[attr-defined]

    @infer_getattr
    class RecordTemplate(AttributeTemplate):
        key = types.NamedTuple

        def generic_resolve(self, value: Any, attribute: str) -> Any:  # type: ignore[override]
            return value[index].dtype if value.instance_class is owner and attribute == name else None

    @lower_getattr(types.NamedTuple, name)
    def lower_record(context: Any, builder: Any, tuple_type: Any, value: Any) -> Any:
        if name in tuple_type.fields:  # another named tuple, with an ordinary field of this name
            return builder.extract_value(value, tuple_type.fields.index(name))
        array_type = context.make_array(tuple_type[index])
        return array_type(context, builder, builder.extract_value(value, index)).data
