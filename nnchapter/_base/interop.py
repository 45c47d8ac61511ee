"""What scikit-learn asks of an estimator. No method needs it, so a reader can skip this file.

scikit-learn is imported only inside the two hooks that it alone calls.
"""

import copy
import inspect
from collections import defaultdict
from typing import Any, Self


class Settings:
    """Reads and replaces an object's settings, which are the arguments of its constructor."""

    def _settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def _rebuilt(self, settings: dict[str, Any]) -> Self:
        return type(self)(**settings)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings by name. `deep` adds the settings of each setting, as `outer__inner`."""
        params = self._settings()
        for name, value in list(params.items()):
            if deep and has_settings(value):
                params |= {f"{name}__{key}": inner for key, inner in value.get_params().items()}
        return params

    def _changed(self, params: dict[str, Any]) -> Self:
        """A new object with these settings. A part that must change is replaced by a copy."""
        settings, nested = self._settings(), defaultdict[str, dict[str, Any]](dict)
        for key, value in params.items():
            name, _, inner = key.partition("__")
            if name not in settings:
                known = ", ".join(settings) or "none"
                raise ValueError(f"{type(self).__name__} has no setting {name!r}. It has {known}.")
            if inner:
                nested[name][inner] = value
            else:
                settings[name] = value
        for name, changes in nested.items():
            part = settings[name]
            if isinstance(part, Settings):
                settings[name] = part._changed(changes)
            elif has_settings(part):
                settings[name] = copy.deepcopy(part).set_params(**changes)
            else:
                raise ValueError(
                    f"Cannot set {name}__{next(iter(changes))}: {name} is {part!r}, which has no "
                    f"settings. Set {name} itself first."
                )
        return self._rebuilt(settings)


class Interoperable(Settings):
    """Lets an estimator work in scikit-learn's Pipeline, clone and searches."""

    def set_params(self, **params: Any) -> Self:
        """Change settings, named as in `get_params`, for the next `fit`."""
        vars(self).update(vars(self._changed(params)))
        return self

    def __sklearn_clone__(self) -> Self:
        from sklearn.base import clone

        return self._rebuilt(clone(self._settings(), safe=False))

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import RegressorTags, Tags, TargetTags, TransformerTags

        if hasattr(self, "score"):
            targets = TargetTags(required=True, multi_output=True)
            return Tags("regressor", targets, regressor_tags=RegressorTags())
        if hasattr(self, "transform"):
            return Tags(None, TargetTags(required=False), transformer_tags=TransformerTags())
        return Tags("clusterer", TargetTags(required=False))


def has_settings(value: object) -> bool:
    return hasattr(value, "get_params") and not isinstance(value, type)
