"""Deadlines and late rules: how late some work is, and what that costs."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from ..core.errors import InputError
from ..core.text import shortened

if TYPE_CHECKING:
    from dateparser.date import DateDataParser

NONE = "none"
"""Given as --due or --late, it forgets the one that is remembered."""

_AMOUNT = r"[0-9]{1,4}(?:[.,][0-9]{1,4})?"
_RATE = re.compile(
    rf"-?(?P<amount>{_AMOUNT}) *(?P<what>%|points?|pts?|) *(?:/|per|an?|each) *(?P<unit>day|hour)"
)
_LIMIT = re.compile(r"(?P<name>grace|cut-?off)[ :=]*(?P<length>.+)")
_LENGTH = re.compile(
    rf"\+?(?P<amount>{_AMOUNT}) *(?P<unit>d(ays?)?|h((ou)?rs?)?|m(in(ute)?s?)?)?", re.IGNORECASE
)
_UNITS = {"day": timedelta(days=1), "hour": timedelta(hours=1), "minute": timedelta(minutes=1)}
_ISO_TIME = re.compile(r"([0-9]{4}-[0-9]{2}-[0-9]{2})(?:[ T]([0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?))?")
_LOCAL_DATE = re.compile(r"[0-9]{1,4}[/.-][0-9]{1,2}[/.-][0-9]{1,4}\b")
_LANGUAGES = "en de fr es it nl pt sv da nb fi pl cs ru ja zh".split()
_LONGEST_EXTENSION = timedelta(days=366)


class LateRule(NamedTuple):
    """What each day or hour of lateness costs, once it has begun."""

    amount: float
    is_percent: bool
    unit: str
    grace: timedelta = timedelta()
    """Work that is no later than this costs nothing. Later work is counted from its deadline."""
    cutoff: timedelta | None = None
    """Work that is later than this earns nothing."""

    @property
    def cost(self) -> str:
        """What one day or hour costs, as in '10%' or '2 points'."""
        return f"{self.amount:g}%" if self.is_percent else _quantity(self.amount, "point")

    @property
    def words(self) -> str:
        """The rule, as a phrase."""
        words = f"{self.cost} for each {self.unit} that has begun"
        if self.grace:
            words += f", with a grace period of {length_in_words(self.grace)}"
        if self.cutoff is not None:
            words += f", and no credit after {length_in_words(self.cutoff)}"
        return words


def read_rule(text: str) -> LateRule:
    """Read a rule such as '10%/day, grace 15 minutes, cutoff 3 days', or raise InputError."""
    refusal = InputError(
        "--late takes a rule such as '10%/day', '2/hour' or '10%/day, grace 15 minutes, cutoff 3 "
        f"days', not '{shortened(text, 80)}'"
    )
    first, *rest = re.split(r"[,; ]+(?=grace|cut-?off)", text.strip().lower())
    rate = _RATE.fullmatch(first)
    if not rate:
        raise refusal
    limits = {}
    for part in rest:
        limit = _LIMIT.fullmatch(part)
        length = _read_length(limit["length"], default_unit="") if limit else None
        if not limit or length is None:
            raise refusal
        limits[limit["name"].replace("-", "")] = length
    rule = LateRule(_number(rate["amount"]), rate["what"] == "%", rate["unit"], **limits)
    if rule.is_percent and rule.amount > 100:
        raise InputError(f"--late can take at most 100%, not {rule.cost}")
    if rule.cutoff is not None and rule.cutoff < rule.grace:
        raise InputError("the cutoff of --late comes before its grace period ends")
    return rule


class Lateness(NamedTuple):
    """When someone's work was due, and when it came: to the minute, in the class's zone."""

    due: datetime
    is_extended: bool
    handed_in: datetime | None
    """None if no platform has said."""
    rule: LateRule | None

    @property
    def delay(self) -> timedelta:
        """How late it is, which is zero if it is on time or its time is not known."""
        if not self.handed_in:
            return timedelta()
        elapsed = timedelta(seconds=max(0, self.handed_in.timestamp() - self.due.timestamp()))
        if elapsed < timedelta(hours=12) or (self.rule and self.rule.unit == "hour"):
            return elapsed
        return self.handed_in - self.due  # A day ends at the same hour, even if the clocks change.

    @property
    def is_cut_off(self) -> bool:
        """Whether it came too late for any credit."""
        return bool(self.rule and self.rule.cutoff is not None and self.delay > self.rule.cutoff)

    @property
    def periods(self) -> int:
        """How many days or hours the rule charges for."""
        if not self.rule or self.delay <= self.rule.grace:
            return 0
        return math.ceil(self.delay / _UNITS[self.rule.unit])

    @property
    def penalty(self) -> tuple[float | None, float | None]:
        """The points and the percentage to take off, each None if there is none."""
        if self.is_cut_off:
            return None, 100
        if not (self.rule and self.periods):
            return None, None
        amount = round(self.rule.amount * self.periods, 6)
        return (None, min(amount, 100)) if self.rule.is_percent else (amount, None)


@dataclass(frozen=True)
class Deadline:
    """When a homework is due, and what lateness costs. It is stored with the results."""

    due: str
    """As in '2026-10-05 20:00'."""
    zone: str
    """The time zone of `due`, of extensions, and of hand-in times that name none."""
    rule: str = ""
    """As `read_rule` takes it. Without one, lateness is shown and costs nothing."""

    @cached_property
    def _due(self) -> datetime:
        return datetime.fromisoformat(self.due).replace(tzinfo=ZoneInfo(self.zone))

    @cached_property
    def _rule(self) -> LateRule | None:
        return read_rule(self.rule) if self.rule else None

    @property
    def words(self) -> str:
        """Sentences on the deadline, its zone and its rule."""
        rule = f"Late work loses {self._rule.words}." if self._rule else "There is no late rule."
        return f"Due {time_in_words(self._due)}, {self.zone} time. {rule}"

    def lateness(self, hand_in_time: str, extension: str) -> Lateness:
        """Compare a platform's time, which may be "", with the deadline or its extension."""
        handed_in = _read_hand_in_time(hand_in_time)
        if handed_in:
            zone = self._due.tzinfo
            handed_in = handed_in.replace(second=0, microsecond=0, tzinfo=handed_in.tzinfo or zone)
            handed_in = handed_in.astimezone(zone)
        due = self.extended(extension) if extension else self._due
        return Lateness(due, due != self._due, handed_in, self._rule)

    def extended(self, extension: str) -> datetime:
        """Return the deadline after an extension of some days, or to a date. Raises InputError."""
        if (length := _read_length(extension, default_unit="day")) is not None:
            readings = {self._due + length}
        else:
            readings = {self._in_our_terms(each, extension) for each in _read_date(extension)}
        if not readings:
            raise InputError(
                "the extension must be days or a date, such as 2 or 2026-10-07, not "
                f"'{shortened(extension, 40)}'"
            )
        latest = self._due + _LONGEST_EXTENSION
        possible = sorted(each for each in readings if self._due <= each <= latest)
        if not possible:
            raise InputError(f"the extension {extension} is not in the year after {self.due}")
        if len(possible) > 1:
            dates = " or ".join(f"{each:%Y-%m-%d}" for each in possible)
            raise InputError(
                f"the extension {extension} may mean {dates}: type that, or give it in days"
            )
        return possible[0]

    def _in_our_terms(self, date: datetime, text: str) -> datetime:
        """Give a date the deadline's zone, and its time of day unless the text has one."""
        clock = date if ":" in text else self._due
        return date.replace(hour=clock.hour, minute=clock.minute, second=0, tzinfo=self._due.tzinfo)


def choose_deadline(
    due: str | None, rule: str | None, zone: str | None, earlier: Deadline | None
) -> Deadline | None:
    """Apply --due, --late and --timezone to the deadline that is remembered. Raises InputError."""
    if (due or "").lower() == NONE:
        due = earlier = None
    if earlier:
        due = earlier.due if due is None else due
        rule = earlier.rule or NONE if rule is None else rule
        zone = earlier.zone if zone is None else zone
    rule = None if (rule or "").lower() == NONE else rule
    if due is None:
        if rule is not None or zone is not None:
            raise InputError('--late and --timezone need a deadline: add --due "2026-10-05 20:00"')
        return None
    moment = _read_iso_time(due.strip())
    if not moment or ":" not in due:
        raise InputError(
            f"--due takes a date and a time, such as '2026-10-05 20:00', not '{shortened(due, 60)}'"
        )
    if rule is not None:
        read_rule(rule)
    return Deadline(f"{moment:%Y-%m-%d %H:%M}", _zone_named(zone), rule or "")


def _zone_named(name: str | None) -> str:
    """Return a time zone's name as the database spells it, or this machine's for None."""
    if name is None:
        from tzlocal import get_localzone_name

        with suppress(LookupError, ValueError):
            name = get_localzone_name()
    # EST and its like are in the database, but never change to summer time.
    known = {each.lower(): each for each in available_timezones() if "/" in each or each == "UTC"}
    if not name or name.lower() not in known:
        problem = (
            f"'{shortened(name, 60)}' is not the zone of a place" if name else "no zone is set"
        )
        raise InputError(f"{problem}: give --timezone one such as America/New_York or UTC")
    return known[name.lower()].replace("Etc/UTC", "UTC")


def time_in_words(moment: datetime) -> str:
    """Write a time as in 'Mon 2026-10-05 20:00'."""
    return f"{moment:%a %Y-%m-%d %H:%M}"


def length_in_words(length: timedelta) -> str:
    """Write a length of time as in '1 day 2 hours 5 minutes'."""
    parts = []
    for name, unit in _UNITS.items():
        count, length = divmod(length, unit)
        if count:
            parts.append(_quantity(count, name))
    return " ".join(parts) or "0 minutes"


def _quantity(amount: float, unit: str) -> str:
    return f"{amount:g} {unit}{'' if amount == 1 else 's'}"


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _read_length(text: str, default_unit: str) -> timedelta | None:
    """Read '2 days', '12h' or '15 min', and a bare number if it has a default unit."""
    length = _LENGTH.fullmatch(text.strip())
    if not length or not (letter := (length["unit"] or default_unit)[:1].lower()):
        return None
    [unit] = (unit for name, unit in _UNITS.items() if name.startswith(letter))
    return timedelta(minutes=round(_number(length["amount"]) * unit / _UNITS["minute"]))


def _read_iso_time(text: str) -> datetime | None:
    if fields := _ISO_TIME.fullmatch(text):
        hour, _, rest = (fields[2] or "0:00").partition(":")
        with suppress(ValueError):
            return datetime.fromisoformat(f"{fields[1]} {hour:0>2}:{rest}")
    return None


def _read_date(text: str) -> list[datetime]:
    """Return all that a typed date may mean. A spreadsheet may have saved it as 10/7/26."""
    if _ISO_TIME.fullmatch(text):
        return list(filter(None, [_read_iso_time(text)]))
    orders = ["MDY", "DMY"]
    if re.match("[0-9]{4}", text):
        orders = ["YMD"]
    elif re.match(r"[0-9]+\.", text):
        orders = ["DMY"]
    readings = [_parser(order).get_date_data(text).date_obj for order in orders]
    # An hour without its minutes would pass for a bare date, and a zone is the deadline's to say.
    has_bare_hour = ":" not in text and re.search(r"(?i)[0-9] *([ap]\.?m|h)\b", text)
    return [each for each in readings if each and not each.tzinfo and not has_bare_hour]


@cache
def _read_hand_in_time(text: str) -> datetime | None:
    """Read a platform's time, which is in ISO form or names its month in the course's language."""
    if not re.search("[0-9][:.][0-9]{2}", text):
        return None
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    if _LOCAL_DATE.match(text):  # A spreadsheet has rewritten it, and 5/10 may be either month.
        return None
    return _parser("").get_date_data(text).date_obj


@cache
def _parser(date_order: str) -> "DateDataParser":
    from dateparser.date import DateDataParser  # It is slow to load, and seldom needed.

    settings = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    if date_order:
        settings["DATE_ORDER"] = date_order
    return DateDataParser(languages=_LANGUAGES, settings=settings)
