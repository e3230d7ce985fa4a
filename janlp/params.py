"""scikit-learn's parameter protocol for plain classes, without importing scikit-learn."""

from collections.abc import Callable, Iterator, Mapping
from copy import copy
from typing import Any, ClassVar, Generic, Self, SupportsIndex, TypeVar, cast

import janlp
from janlp import migrations
from janlp.errors import ArgumentError

Built = TypeVar("Built")
Loaded = TypeVar("Loaded")
Class = TypeVar("Class", bound=type)
_TAKES_KEYWORDS = 0x08  # inspect.CO_VARKEYWORDS; that module is slow to import


def public(cls: Class) -> Class:
    """Let a pickle hold the class's name alone, so that its module is free to move.

    janlp/__init__.py must list it. A user's subclass is pickled as any other class is.
    """
    is_its_fields = issubclass(cls, tuple) and "__reduce__" not in vars(cls)

    def __reduce_ex__(self: Any, protocol: SupportsIndex) -> Any:
        if is_its_fields and type(self) is cls:  # Terms come by the million.
            return janlp._unpickled, (cls.__name__, None, *cast(Any, self))
        reduced: Any = object.__reduce_ex__(self, 2)
        make, arguments, *rest = reduced
        if type(self) is not cls:
            return reduced
        # It is made by `__new__`, or else its own `__reduce__` gives the class or a class method.
        method = None if make is cls else make.__name__
        if method == "__newobj__":
            method, arguments = "__new__", arguments[1:]
        return janlp._unpickled, (cls.__name__, method, *arguments), *rest

    cls.__reduce_ex__ = __reduce_ex__  # type: ignore[method-assign,assignment]
    return cls


class Configurable(Generic[Built]):
    """An object that is its parameters, plus whatever `_build` derives from them.

    `__init__` stores each argument as given and ends with `self._validate()`. What is derived is
    made again after any parameter changes, also a nested one, and is never pickled.
    """

    _parameter_names: ClassVar[tuple[str, ...]]
    _defaults: ClassVar[dict[str, Any]]
    _cached: "tuple[Built, list[tuple[Configurable[Any], Any]]] | None" = None
    _loaded: Mapping[str, Any] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        init, code = cls.__init__, cls.__init__.__code__
        names = code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount]
        positional = reversed(names[: code.co_argcount - 1])
        defaults = dict(zip(positional, reversed(init.__defaults__ or ()), strict=False))
        defaults |= init.__kwdefaults__ or {}
        if code.co_flags & _TAKES_KEYWORDS:  # a subclass that passes **options on to its parent
            names = tuple(dict.fromkeys(names + cls._parameter_names))
            defaults = {**cls._defaults, **defaults}
        cls._parameter_names, cls._defaults = names, defaults

    def _build(self) -> Built:
        """Check the parameters and return what the object works with."""
        raise NotImplementedError

    def _load(self, name: str, loader: Callable[[Any], Loaded]) -> Loaded | None:
        """Load a parameter that may name a file, once: the file may be gone by the next build."""
        if name not in self._loaded and getattr(self, name) is not None:
            self._loaded = {**self._loaded, name: loader(getattr(self, name))}
        return self._loaded.get(name)

    def _portable_params(self) -> dict[str, Any]:
        """Return the parameters with each file replaced by its content."""
        return self.get_params(deep=False)

    def _validate(self) -> Built:
        built = self._build()
        values = [vars(self).get(name) for name in self._parameter_names]
        self._cached = built, [(v, v.built) for v in values if isinstance(v, Configurable)]
        return built

    @property
    def built(self) -> Built:
        """What `_build` made of the current parameters. For janlp's own layers."""
        cached = self._cached
        if cached is None:
            return self._validate()
        for child, seen in cached[1]:
            if child.built is not seen:
                return self._validate()
        return cached[0]

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self._parameter_names:
            if isinstance(value, Iterator):  # it could be read only once
                value = list(value)
            self._cached = None
            self._loaded = {key: each for key, each in self._loaded.items() if key != name}
        super().__setattr__(name, value)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the parameters; with `deep`, also nested ones as `tokenizer__mode`."""
        params = {name: getattr(self, name) for name in self._parameter_names}
        if deep:
            for name, value in list(params.items()):
                if isinstance(value, Configurable):
                    params |= {f"{name}__{k}": v for k, v in value.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        """Give parameters the values in `params`. After an error, nothing has changed.

        A name such as `tokenizer__engine` reaches a nested one.
        """
        changed = copy(self)
        nested: dict[str, dict[str, Any]] = {}
        for key, value in params.items():
            name, _, inner = key.partition("__")
            if name not in self._parameter_names:
                raise ArgumentError(
                    f"{type(self).__name__} has no parameter {name!r}; "
                    f"valid ones are {', '.join(self._parameter_names)}"
                )
            if inner:
                nested.setdefault(name, {})[inner] = value
            else:
                setattr(changed, name, value)
        for name, inner_params in nested.items():
            setattr(changed, name, copy(changed._nested(name)).set_params(**inner_params))
        changed._validate()
        vars(self).update(vars(changed))
        return self

    def _nested(self, name: str) -> "Configurable[Any]":
        """Return the object that `name__...` configures. Subclasses supply what None stands for."""
        value = getattr(self, name)
        if not isinstance(value, Configurable):
            raise ArgumentError(f"{name}={value!r} has no parameters of its own to set")
        return value

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __sklearn_clone__(self) -> Self:
        # Nothing here is fitted, so a clone may share what was built and not read files again.
        twin = copy(self)
        for name, value in self.get_params(deep=False).items():
            if isinstance(value, Configurable):
                vars(twin)[name] = value.__sklearn_clone__()
        if twin._cached is not None:
            values = twin.get_params(deep=False).values()
            children = [v for v in values if isinstance(v, Configurable)]
            seen = [built for _, built in twin._cached[1]]
            twin._cached = twin._cached[0], list(zip(children, seen, strict=True))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return self._portable_params()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(self._defaults | migrations.parameters(state))

    def __repr__(self) -> str:
        import reprlib

        brief = reprlib.Repr()
        brief.maxstring = brief.maxother = 200
        defaults = self._defaults
        shown = [
            f"{name}={brief.repr(value)}"
            for name, value in self.get_params(deep=False).items()
            if type(value) is not type(defaults.get(name)) or value != defaults.get(name)
        ]
        return f"{type(self).__name__}({', '.join(shown)})"
