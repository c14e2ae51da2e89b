"""Small Java programs, put together from method handles, since litrank has no Java source.

A call from Python costs more than most searches, so loops must run inside the JVM.
"""

from functools import cache, reduce

from litrank.indexing.lucene.jvm import Java, cast, class_of, java


def handles() -> Java:
    return java("java.lang.invoke.MethodHandles")


@cache
def method(owner: str, name: str, *parameters: str) -> Java:
    """The method, or with `new` the constructor, whose parameters have these simple type names."""
    lookup, kind = handles().publicLookup(), class_of(owner)
    candidates = kind.getConstructors() if name == "new" else kind.getDeclaredMethods()
    [found] = (
        candidate
        for candidate in candidates
        if (name == "new" or candidate.getName() == name)
        and tuple(map(_simple_name, candidate.getParameterTypes())) == parameters
    )
    return lookup.unreflectConstructor(found) if name == "new" else lookup.unreflect(found)


def _simple_name(kind: Java) -> str:
    return str(kind.getName()).rpartition(".")[2].replace(";", "[]")


def bound(handle: Java, position: int, *values: object) -> Java:
    """The handle with some arguments fixed, from `position` onwards."""
    return handles().insertArguments(handle, position, *values)


def chain(*steps: Java) -> Java:
    """A handle that gives each step's result to the next."""

    def joined(first: Java, second: Java) -> Java:
        return handles().filterReturnValue(first, taking(second, 0, result_of(first)))

    return reduce(joined, steps)


def taking(handle: Java, position: int, kind: Java) -> Java:
    """The handle, with one argument declared as of another class."""
    changed = handle.type().changeParameterType(position, kind)
    return handle.asType(cast("java.lang.invoke.MethodType", changed))


def result_of(handle: Java) -> Java:
    return cast("java.lang.Class", handle.type().returnType())


def unless_null(handle: Java, kind: str) -> Java:
    """A handle that does nothing, and gives null, when its first argument is null."""
    test = taking(method("java.util.Objects", "nonNull", "Object"), 0, class_of(kind))
    return handles().guardWithTest(test, handle, handles().empty(handle.type()))


def repeated(step: Java, times: int) -> Java:
    """A handle that runs a step so many times. The step takes the number of its turn."""
    whole_number = result_of(method("java.lang.Integer", "intValue"))
    count = handles().constant(whole_number, boxed("Integer", times))
    return handles().countedLoop(count, None, step)


def implementing(interface: str, handle: Java) -> Java:
    proxies = java("java.lang.invoke.MethodHandleProxies")
    return proxies.asInterfaceInstance(class_of(interface), handle)


def boxed(kind: str, value: object) -> Java:
    """A Java `Integer`, `Byte` or `Float`. From text, pyjnius cannot choose the wrong overload."""
    return java(f"java.lang.{kind}")(str(value))
