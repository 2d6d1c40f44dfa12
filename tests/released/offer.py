"""Describe what the installed claimlight offers. Run under a release, it prints a snapshot."""

import inspect
import json
from argparse import ArgumentParser, _SubParsersAction
from dataclasses import fields, is_dataclass
from unittest.mock import patch

import claimlight
from claimlight.chat import reply_types
from claimlight.chat.conversations import Conversations
from claimlight.cli.main import main
from claimlight.parts import Parts
from claimlight.server.services import Services
from claimlight.settings import Settings
from claimlight.web.app import create_app


def gateway():
    return create_app(Services(Parts()), None, Conversations(), Settings())


def parameters(function):
    """Each as [name, kind, default], with no default where it is required."""
    return [
        [one.name, one.kind.name, *([] if one.default is one.empty else [repr(one.default)])]
        for one in inspect.signature(function).parameters.values()
    ]


def signatures():
    exported = {name: getattr(claimlight, name) for name in claimlight.__all__}
    found = {}
    for name, kind in exported.items():
        if is_dataclass(kind) or name == "Checker":
            found[name] = parameters(kind)
            for method, function in inspect.getmembers(kind, inspect.isfunction):
                if not method.startswith("_"):
                    found[f"{name}.{method}"] = parameters(function)
    return found


def dataclass_fields(module):
    kinds = inspect.getmembers(module, is_dataclass)
    return {name: [field.name for field in fields(kind)] for name, kind in kinds}


def root_parser():
    with patch.object(ArgumentParser, "parse_args", autospec=True) as parse:
        main([])
    return parse.call_args.args[0]


def commands(parser, name="claimlight"):
    own = {"positionals": [], "flags": {}}
    found = {name: own}
    for action in parser._actions:
        if isinstance(action, _SubParsersAction):
            for word, child in action.choices.items():
                found |= commands(child, f"{name} {word}")
            continue
        choices = action.choices and list(action.choices)
        argument = {"nargs": action.nargs, "required": action.required, "choices": choices}
        own["flags"] |= dict.fromkeys(action.option_strings, argument)
        if not action.option_strings:
            own["positionals"].append(argument)
    return found


def routes():
    rules = gateway().url_map.iter_rules()
    return sorted(
        f"{method} {rule.rule}" for rule in rules for method in rule.methods - {"HEAD", "OPTIONS"}
    )


def offer():
    results = dataclass_fields(claimlight)
    replies = dataclass_fields(reply_types)
    return {
        "names": claimlight.__all__,
        "signatures": signatures(),
        "results": results,
        "replies": {name: replies[name] for name in replies if name not in {*results, "BaseReply"}},
        "commands": commands(root_parser()),
        "routes": routes(),
    }


if __name__ == "__main__":
    print(json.dumps(offer()))
