"""Lets a dict stand for a struct at any depth, as in ``pod_identities=[{"service_account": "web"}]``.

jsii's type hints allow that, but it converts only a dict that is the whole value. One inside a list or a map would
reach JavaScript with its keys unchanged, and every key of two words would be lost.
"""

import functools
import inspect
import typing
from collections.abc import Callable, Mapping, Sequence
from typing import Any

# How the type hint of a struct ends, whereas a map is a typing.Mapping.
_OR_DICT = ", typing.Dict[builtins.str, typing.Any]"

_hints_of = functools.cache(typing.get_type_hints)


def accept_dicts(namespace: Mapping[str, Any]) -> None:
    """Wraps each constructor and method that takes a struct, in the classes of the module with these globals."""
    for owner in list(namespace.values()):
        if not inspect.isclass(owner) or owner.__module__ != namespace["__name__"]:
            continue
        for name, member in list(vars(owner).items()):
            function = member.__func__ if isinstance(member, classmethod) else member
            if not inspect.isfunction(function):
                continue
            parameters = {key for key, hint in function.__annotations__.items() if _OR_DICT in str(hint)}
            if parameters:
                wrapper = _converting(function, parameters)
                setattr(owner, name, wrapper if function is member else classmethod(wrapper))


def _converting(function: Callable[..., Any], parameters: set[str]) -> Callable[..., Any]:
    @functools.wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        if not _has_dict([*args, *(kwargs.get(name) for name in parameters)]):
            return function(*args, **kwargs)
        call = inspect.signature(function).bind_partial(*args, **kwargs)
        for name, value in call.arguments.items():
            if name in parameters:
                hint = _hints_of(function)[name]
                is_variadic = call.signature.parameters[name].kind is inspect.Parameter.VAR_POSITIONAL
                call.arguments[name] = _convert(value, Sequence[hint] if is_variadic else hint, name)
        return function(*call.args, **call.kwargs)

    return wrapper


def _has_dict(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, list | tuple) and any(map(_has_dict, value)))


def _convert(value: Any, hint: Any, path: str) -> Any:
    """Leaves alone what the hint does not decide, for jsii to judge."""
    choices = typing.get_args(hint) if typing.get_origin(hint) is typing.Union else (hint,)

    def elements(container: type) -> list[Any]:
        return [typing.get_args(choice)[-1] for choice in choices if typing.get_origin(choice) is container]

    lists, maps = elements(Sequence), elements(Mapping)
    structs = [choice for choice in choices if hasattr(choice, "__jsii_name_mapping__")]
    if isinstance(value, list | tuple) and len(lists) == 1:
        return [_convert(item, lists[0], f"{path}[{index}]") for index, item in enumerate(value)]
    if isinstance(value, dict) and len(maps) == 1 and not structs:
        return {key: _convert(item, maps[0], f"{path}[{key!r}]") for key, item in value.items()}
    if isinstance(value, dict) and len(structs) == 1 and not maps:
        return _struct(value, structs[0], path)
    return value


def _struct(value: dict[Any, Any], struct: Any, path: str) -> Any:
    fields = struct.__jsii_name_mapping__
    # JavaScript's spelling is what jsii itself accepts inside a list.
    names = {spelling: field for field, in_javascript in fields.items() for spelling in (field, in_javascript)}
    for key in value:
        if key not in names:
            raise TypeError(f"{path} has the key {key!r}, which {struct.__name__} lacks; use {', '.join(fields)}")
    given = {names[key]: item for key, item in value.items()}
    parameters = inspect.signature(struct.__init__).parameters
    missing = [name for name in fields if name not in given and parameters[name].default is inspect.Parameter.empty]
    if missing:
        raise TypeError(f"{path} lacks {', '.join(missing)}, which {struct.__name__} requires")
    hints = _hints_of(struct.__init__)
    return struct(**{name: _convert(item, hints[name], f"{path}[{name!r}]") for name, item in given.items()})
