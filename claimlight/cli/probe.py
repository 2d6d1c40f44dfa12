"""`claimlight probe`"""

import json
from argparse import Namespace
from typing import Any, get_args

from rich.console import Console
from rich.text import Text

from claimlight.chat.probe_reply import parts_of, probe_reply
from claimlight.chat.replies import reply_language
from claimlight.checker import Checker
from claimlight.cli.arguments import DEFAULT, add_model_options, chosen_models, positive
from claimlight.cli.terminal import message_from, printable
from claimlight.errors import InputError
from claimlight.languages.phrases import phrases
from claimlight.probe.limits import Limits
from claimlight.results import Probe, Target


def register(commands: Any) -> None:
    parser = commands.add_parser("probe", help="test a verdict with paraphrases")
    add = parser.add_argument
    add("text", metavar="TEXT", help="the message, or - to read standard input")
    add("--json", action="store_true", help="print the Probe as one line of JSON")
    summary = f"the classifier's score, or whatever decided the verdict; {DEFAULT}"
    add("--target", choices=get_args(Target), default="wording", help=summary)
    add("--budget", type=positive(int), metavar="N", help=f"most texts to score; {DEFAULT}")
    add("--share", type=positive(float), help=f"most of the pieces that may change; {DEFAULT}")
    add("--seconds", type=positive(float), help=f"the deadline; {DEFAULT}")
    add("--top-k", type=positive(int), metavar="K", help=f"candidates for each piece; {DEFAULT}")
    add("--unconstrained", action="store_true", help="as published; may change the meaning")
    add("--model", metavar="M", help="attack this Hugging Face classifier, by name or folder")
    add("--generator", metavar="G", help="a masked language model, or a word2vec text file")
    add_model_options(parser)
    parser.set_defaults(run=run, **vars(Limits()))


def run(arguments: Namespace) -> None:
    if arguments.model and arguments.classifier:
        raise InputError("--model and --classifier each name the victim; give one")
    probe = Checker(**chosen_models(arguments)).probe(
        message_from(arguments.text),
        **{name: getattr(arguments, name) for name in vars(Limits())},
        constrained=not arguments.unconstrained,
        victim=arguments.model,
        generator=arguments.generator,
        target=arguments.target,
    )
    if arguments.json:
        print(json.dumps(probe.to_dict(), ensure_ascii=False))
    else:
        Console(soft_wrap=True).print(_report(probe, not arguments.unconstrained))


def _report(probe: Probe, constrained: bool) -> Text:
    language = reply_language(probe.text)
    say = phrases(language)
    limit = f" ({probe.limit})" if probe.limit else ""
    report = Text(f"{probe.outcome}{limit}", "bold")
    label = (
        "the wording's label, which is not the verdict" if probe.verdict else "the model's label"
    )
    subject = f"the verdict, by its {probe.aimed_at}" if probe.aimed_at else label
    report.append(f" · {subject} · {probe.queries} queries\n", "not bold")
    report = Text.assemble(report, printable(f"{probe.label} {probe.probability}  {probe.text}"))
    reply = probe_reply(probe, language) if probe.verdict and constrained else None
    for index, paraphrase in enumerate(probe.paraphrases):
        report.append(printable(f"\n\n{paraphrase.label} {paraphrase.probability}  "))
        for part in parts_of(probe.text, paraphrase):
            report.append(printable(part.get("text", "")))
            if "old" in part:
                report.append(printable(f"[-{part['old']}-]"), "red")
                report.append(printable(f"{{+{part['new']}+}}"), "bold green")
        if reply:
            one = reply.paraphrases[index]
            summary = say["headline_format"].format(headline=one.headline, advice=one.meaning)
            report.append(f"\n{summary}", "dim")
    if reply:
        report.append("\n\n" + say["headline_format"].format(**vars(reply)))
    return report
