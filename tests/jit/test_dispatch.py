from goodarms.jit.dispatch import create_dispatcher


def test_dispatcher_selects_own_or_inherited_method():
    class Base:
        apply = staticmethod(lambda x: x + 1)

    class Override(Base):
        apply = staticmethod(lambda x: x + 2)

    class Inheriting(Base):
        pass

    class Unrelated:
        apply = staticmethod(lambda x: x + 3)

    dispatcher = create_dispatcher([Base, Override, Inheriting, Unrelated], "apply")
    assert [dispatcher(index, 10) for index in range(4)] == [11, 12, 11, 13]
