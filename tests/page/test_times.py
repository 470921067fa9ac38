from datetime import datetime

import pytest

from crawler.page.times import header_time, parse_time


def seconds(iso):
    return iso and int(datetime.fromisoformat(iso).timestamp())


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        ("2024-03-01", "2024-03-01T00:00+08:00"),
        ("20240301", "2024-03-01T00:00+08:00"),
        (" 2024/3/1  9:05 ", "2024-03-01T09:05+08:00"),
        ("2024.03.01", "2024-03-01T00:00+08:00"),
        ("2024年3月1日 下午3点05分", "2024-03-01T15:05+08:00"),
        ("2024年03月01日 星期五 09:05:07", "2024-03-01T09:05:07+08:00"),
        ("2024-03-01T09:05:07.123Z", "2024-03-01T09:05:07Z"),
        ("2024-03-01 09:05:07 -0330", "2024-03-01T09:05:07-03:30"),
        ("2024-03-01CST09:05:07+08:00", "2024-03-01T09:05:07+08:00"),
        ("Fri, 01 Mar 2024 18:30:00 GMT", "2024-03-01T18:30Z"),
        ("2024-02-30", None),
        ("2024-03", None),
        ("0000-00-00 00:00:00", None),
        ("2024-03-01T09:05+99:00", None),
        ("yesterday", None),
        ("", None),
    ],
)
def test_parse_time(text, iso):
    assert parse_time(text) == seconds(iso)


def at(time):
    return f"Fri, 01 Mar 2024 {time} GMT"


@pytest.mark.parametrize(
    ("headers", "is_true"),
    [
        ({"last-modified": at("10:00:00"), "date": at("12:00:00")}, True),
        ({"last-modified": at("10:00:00"), "date": "soon", "age": "x"}, True),
        ({"last-modified": at("10:00:00"), "date": at("10:00:02")}, False),
        ({"last-modified": at("10:00:00"), "date": at("11:00:00"), "age": "3599"}, False),
        ({"last-modified": at("11:59:59")}, False),
        ({"last-modified": at("13:00:00"), "date": at("14:00:00")}, False),
        ({"last-modified": "Thu, 01 Jan 1970 00:00:01 GMT"}, False),
        ({"last-modified": "yesterday"}, False),
        ({}, False),
    ],
)
def test_header_time(headers, is_true):
    expected = seconds("2024-03-01T10:00Z") if is_true else None
    assert header_time(headers, seconds("2024-03-01T12:00Z")) == expected
