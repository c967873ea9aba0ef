"""Turns the settings' fields into command-line flags, and back."""

import argparse
from dataclasses import fields, replace
from typing import TypeVar

from .settings import FindingsMix, LanguagesMix, Mix, Schedule, Sizes

Settings = TypeVar("Settings", FindingsMix, LanguagesMix, Mix, Schedule, Sizes)


def add_flags(parser: argparse.ArgumentParser, defaults: Settings) -> None:
    group = parser.add_argument_group(type(defaults).__name__.lower())
    for setting in fields(defaults):
        flag, default = "--" + setting.name.replace("_", "-"), getattr(defaults, setting.name)
        text = f"{setting.metadata['help']} (default: {default})"
        if setting.type is bool:
            group.add_argument(flag, action=argparse.BooleanOptionalAction, help=text)
        else:
            group.add_argument(flag, type=type(setting.default), help=text, metavar="N")


def with_flags(args: argparse.Namespace, defaults: Settings) -> Settings:
    values = {setting.name: getattr(args, setting.name) for setting in fields(defaults)}
    return replace(defaults, **{name: value for name, value in values.items() if value is not None})
