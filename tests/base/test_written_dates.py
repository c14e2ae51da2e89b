import contextlib
import datetime
import random

import pytest

from litrank.base.written_dates import parse_date, parse_publication_date


@pytest.mark.parametrize(
    ("text", "date"),
    [
        (" 2004 ", "2004"),
        ("2004.0", "2004"),
        ("2004-6", "2004-06"),
        ("06/2004", "2004-06"),
        ("Sept. 2004", "2004-09"),
        ("2004–06–15", "2004-06-15"),
        ("15th of June, 2004", "2004-06-15"),
        ("Tue, 15 Jun 2004 23:30:00 GMT", "2004-06-15"),
        ("2004-06-15T23:30:00.000-05:00", "2004-06-15"),
        ("6/15/2004 1:05 PM", "2004-06-15"),
        ("15.06.2004", "2004-06-15"),
        ("06/06/2004", "2004-06-06"),
    ],
)
def test_written_forms(text, date):
    assert parse_date(text) == parse_publication_date(text) == date


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("01/02/2004", "day-first or month-first"),
        ("2004-13", "impossible"),
        ("2003-02-29", "impossible"),
        ("13/13/2004", "impossible"),
        ("15/06/04", "four-digit year"),
        ("Jun-04", "four-digit year"),
        ("2004.5", "not a date"),
        ("1998-1999", "not a date"),
        ("2004-", "not a date"),
        ("soon", "not a date"),
        ("", "not a date"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_date(text)


def test_a_date_against_the_given_order_is_refused():
    with pytest.raises(ValueError, match="impossible date when read day-first"):
        parse_date("06/15/2004", "day-first")


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("1998 Dec-1999 Jan", "1998-12"),
        ("2004 Jun-Jul", "2004-06"),
        ("2004 Jun 15-21", "2004-06-15"),
        ("1998-1999", "1998"),
        ("2,004", "2004"),
        ("２００４", "2004"),
        ("Spring 2017", "2017-04"),
        ("1087257600000", "2004-06-15"),
    ],
)
def test_forms_of_exports(text, date):
    assert parse_publication_date(text) == date


def test_reads_back_what_strftime_writes():
    orders = {"%d/%m/%Y": "day-first", "%m-%d-%Y": "month-first"}
    forms = [*orders, "%Y%m%d", "%Y/%m/%d", "%d-%b-%Y", "%A, %B %d, %Y", "%Y %b %d", "%F %T"]
    generator = random.Random(1)
    for _ in range(300):
        day = datetime.date(1800, 1, 1) + datetime.timedelta(generator.randrange(90_000))
        for form in forms:
            assert parse_publication_date(day.strftime(form), orders.get(form)) == day.isoformat()


def test_fuzzed_text_gives_a_real_date_or_a_value_error():
    pieces = [*"-/., :Tz+²٣\0", "2004", "0", "1", "02", "13", "31", "may", "fall", "th", "9" * 12]
    generator = random.Random(2)
    dates = []
    for _ in range(20_000):
        text = "".join(generator.choices(pieces, k=generator.randint(1, 6)))
        with contextlib.suppress(ValueError):
            dates.append(parse_publication_date(text))
    assert len(dates) > 100
    for date in dates:
        datetime.date.fromisoformat((date + "-01-01")[:10])
