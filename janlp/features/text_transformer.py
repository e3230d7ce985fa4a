"""The base of the transformers whose first argument is named `texts`."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from sklearn.base import TransformerMixin


class TextTransformerMixin(TransformerMixin):
    """scikit-learn wraps a transformer's methods for `set_output`, and takes their input as `X`."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        for name in vars(cls).keys() & {"transform", "fit_transform"}:
            setattr(cls, name, _taking_texts(vars(cls)[name]))


def _taking_texts(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def called(self: Any, *arguments: Any, **options: Any) -> Any:
        if "texts" in options and not arguments:
            arguments = (options.pop("texts"),)
        return method(self, *arguments, **options)

    return called
