"""Query parameters to items. Galleries, bulk actions, exports and the API all choose this way."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any, Literal

from django.contrib.auth.models import User
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from core.errors import GlintError
from core.labels import parse_label
from webapp.datasets.models import DISPUTED, Dataset, Group, Item
from webapp.keyset import Order, Page
from webapp.labels.models import Opinion, Source

NO_LABEL, ANY_FLAG = "none", "any"
SORTS = {
    "oldest": Order("Oldest first"),
    "newest": Order("Newest first", descending=True),
    "shuffled": Order("Shuffled", "identity"),
    "group": Order("Slide or article", "group_id", int),
    "label": Order("Label", "label", descending=True),
    "labeller": Order("Labeller", "labeller_id", int),
    "predicted": Order("Prediction", "predicted", descending=True),
    "-score": Order("Highest score", "score", float, descending=True),
    "score": Order("Lowest score", "score", float),
    "uncertain": Order("Most uncertain", "uncertainty", float, descending=True),
    "flag": Order("Flagged first", "flags", descending=True),
}
BLIND_SORTS = ("oldest", "newest", "shuffled", "group")
MODEL_SORTS = ("predicted", "-score", "score", "uncertain")

Id = Annotated[int, Field(gt=0, lt=2**62)]
Text = Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*$")]


class Criteria(BaseModel):
    """The query parameters. An item must meet all that are given."""

    label: Text = Field("", description="A label, `none` or `disputed`.")
    labeller: Id | Literal["model"] | None = Field(
        None, description="A user's id (`label` then means theirs), or `model` for accepted labels."
    )
    group: Id | None = Field(None, description="The id of a slide or article.")
    group_name: Text = Field("", description="The name of a slide or article.")
    original: Id | None = Field(None, description="The id of the field or file that it came from.")
    predicted: Text = Field("", description="A label, or `none`.")
    min_score: FiniteFloat | None = None
    max_score: FiniteFloat | None = None
    flag: Text = Field("", description="A flag, or `any`.")
    q: Text = Field("", description="Words that the caption or file name must all hold.")
    archived: bool = Field(False, description="Archived items in place of the others.")
    sort: Text = Field("", description=f"One of: {', '.join(SORTS)}.")


class ItemFilter:
    """The items of a dataset that `params` choose, as `user` may see them.

    Parameters that are empty, or not those of Criteria, are ignored. A blinded user filters by
    their own labels, and is refused whatever would give away another's or a prediction.
    """

    def __init__(self, dataset: Dataset, user: User, params: Mapping[str, Any]) -> None:
        self.dataset, self.user, self.blind = dataset, user, dataset.blinds(user)
        given = {name: params.get(name) for name in Criteria.model_fields}
        self.params = {name: value for name, value in given.items() if value not in (None, "")}
        try:
            self.criteria = wanted = Criteria(**self.params)
        except ValidationError as error:
            fault = error.errors()[0]
            raise GlintError(f"{fault['loc'][0]}: {fault['msg']}.") from None
        self.label = self._label(wanted.label, DISPUTED)
        self.predicted = self._label(wanted.predicted)
        self.sort = wanted.sort or self._usual_sort()
        if self.sort not in SORTS:
            raise GlintError(f"There is no sort {self.sort!r}. Sorts: {', '.join(SORTS)}.")
        if (
            self.model_driven
            or wanted.flag
            or self.label == DISPUTED
            or wanted.labeller not in (None, user.pk)
            or self.sort not in BLIND_SORTS
        ):
            dataset.require_sight(user)

    @property
    def model_driven(self) -> bool:
        """Whether a model's scores decide which items come up."""
        return self._by_prediction or self.sort in MODEL_SORTS

    @cached_property
    def items(self) -> QuerySet[Item]:
        """In no order."""
        return self._candidates.filter(self._words())

    @cached_property
    def _candidates(self) -> QuerySet[Item]:
        """All but the search for words, which no index serves."""
        wanted = self.criteria
        items = Item.objects.filter(self._conditions())
        if self._person:
            said = {"opinions__label": self.label} if self.label is not None else {}
            items = items.filter(
                opinions__dataset=self.dataset, opinions__author=self._person, **said
            ).annotate(opinion_item=F("opinions__item_id"))
        elif self.blind and self.label == "":
            own = Opinion.objects.filter(item=OuterRef("pk"), author=self.user)
            items = items.filter(~Exists(own))
        elif self.label is not None:
            items = items.filter(label=self.label)
        if wanted.original:
            items = items.filter(original__in=self.dataset.originals.filter(pk=wanted.original))
        if wanted.group or wanted.group_name:
            items = items.filter(group_id=self.group.pk) if self.group else items.none()
        # Each of these implies the dataset. Naming it too would draw SQLite to a wider index.
        if self._person or wanted.original or self.group:
            return items
        return items.filter(dataset=self.dataset)

    @cached_property
    def group(self) -> Group | None:
        given = {"pk": self.criteria.group, "name": self.criteria.group_name}
        given = {name: value for name, value in given.items() if value}
        return self.dataset.groups.filter(**given).first() if given else None

    def page(self, size: int, after: str = "", before: str = "", quick: bool = False) -> Page:
        """A `quick` search may end before its page is full, and say where to go on."""
        order = SORTS[self.sort]
        if self._person and not order.field:
            order = replace(order, tie="opinion_item")
        if quick:
            return order.page(self._candidates, size, after, before, self._words())
        return order.page(self.items, size, after, before)

    @property
    def known_count(self) -> int | None:
        """How many items match, where that is known without counting."""
        narrowed_by = self.criteria.model_dump(exclude_defaults=True).keys() - {"sort"}
        if not narrowed_by:
            return self.dataset.item_count
        if narrowed_by == {"label"} and not self.blind:
            return self.dataset.counts.get(self.label, 0)
        return None

    @property
    def _person(self) -> int | None:
        """Whose own labels to look at, in place of the current ones."""
        if isinstance(self.criteria.labeller, int):
            return self.criteria.labeller
        return self.user.pk if self.blind and self.label else None

    @property
    def _by_prediction(self) -> bool:
        scores = self.criteria.min_score, self.criteria.max_score
        return self.predicted is not None or scores != (None, None)

    def _usual_sort(self) -> str:
        if self._by_prediction:
            return "-score"
        if self.criteria.flag == ANY_FLAG:
            return "flag"
        # Class folders are imported one after the other, so their order would tell.
        return "shuffled" if self.blind else "oldest"

    def _label(self, text: str, *others: str) -> str | None:
        if text in ("", NO_LABEL):
            return "" if text else None
        if label := text if text in others else parse_label(text, self.dataset.kind):
            return label
        known = ", ".join([*self.dataset.labels, *others, NO_LABEL])
        raise GlintError(f"{text!r} is not a label here. Labels: {known}.")

    def _conditions(self) -> Q:
        wanted = self.criteria
        lookups = {
            "archived": wanted.archived,
            "predicted": self.predicted,
            "score__gte": wanted.min_score,
            "score__lte": wanted.max_score,
            "label_source": Source.MODEL.value if wanted.labeller == "model" else None,
        }
        found = Q(**{name: value for name, value in lookups.items() if value is not None})
        if wanted.flag:
            found &= Q(flags__gt="") if wanted.flag == ANY_FLAG else Q(flags=wanted.flag)
        return found

    def _words(self) -> Q:
        found = Q()
        for word in self.criteria.q.split():
            in_name = Q() if self.blind else Q(name__icontains=word)
            found &= Q(caption__icontains=word) | in_name
        return found
