"""`claimlight eval`"""

import json
import sys
from argparse import Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from rich.console import Console

from claimlight.checker import Checker
from claimlight.cli.arguments import (
    DEFAULT,
    add_classifier_option,
    add_matching_options,
    add_precision_option,
    chosen_models,
    positive,
)
from claimlight.cli.terminal import print_measures, research_extra
from claimlight.paths import model_or_shipped
from claimlight.probe.limits import Limits
from claimlight.training.recipe import BERT_CHINESE, VICTIM_PRESETS

VERDICT_PARTS = ["statements", "questions", "public", "retrieval"]
ATTACK_SETS = ["iflytek", "thucnews", "ewect"]
PICTURE_PARTS = ["screenshots", "memes"]
PROBE_MODES = ["constrained", "unconstrained", "verdict"]


def register(commands: Any) -> None:
    subjects = commands.add_parser("eval", help="measure a model").add_subparsers(
        required=True, metavar="WHAT"
    )

    def subject(name: str, run: Any, summary: str, of_classifier: bool = True) -> Any:
        parser = subjects.add_parser(name, help=summary, description=summary)
        parser.set_defaults(run=run)
        add = parser.add_argument
        if name in {"messages", "library", "verdicts", "signs", "pictures"}:
            add_matching_options(parser)
        add("--json", action="store_true", help="print one measure a line, as JSON")
        if of_classifier:
            add("--split", choices=["test", "dev"], default="test", help=f"tune on dev; {DEFAULT}")
            add_classifier_option(parser)
        else:
            add_precision_option(parser)
        return add

    add = subject("classifier", evaluate_classifier, "accuracy, robustness and highlights")
    add("--language", choices=["en", "zh"], help="measure one language only")
    add("--limit", type=positive(int), help="use at most this many texts for each measure")

    add = subject("messages", evaluate_messages, "the whole Checker, on real posts and forwards")
    add("--language", choices=["en", "zh"], help="measure one language only")
    add("--limit", type=positive(int), default=200, help=f"posts of each kind; {DEFAULT}")
    add("--out", type=Path, default=Path("runs/messages"), help=f"for every Check; {DEFAULT}")

    add = subject("library", evaluate_library, "the public collections beside the starter library")
    add("--limit", type=positive(int), default=150, help=f"messages of each kind; {DEFAULT}")
    add("--out", type=Path, default=Path("runs/library"), help=f"for every Check; {DEFAULT}")

    add = subject("groups", evaluate_groups, "how often the bot speaks unasked in a group")
    add("--limit", type=positive(int), default=1000, help=f"messages of each kind; {DEFAULT}")
    add("--out", type=Path, default=Path("runs/groups"), help=f"for what it answers; {DEFAULT}")

    add = subject("verdicts", evaluate_verdicts, "verdicts, retrieval and COVID answers")
    add("--only", nargs="+", choices=VERDICT_PARTS, default=VERDICT_PARTS, help="default: all")

    add = subject("signs", evaluate_signs, "warning signs and scams, on real and written messages")
    add("--signs", type=Path, metavar="FOLDER", help="one from `claimlight train signs`")
    add("--limit", type=positive(int), help="use at most this many texts for each measure")
    add("--out", type=Path, default=Path("runs/signs"), help=f"for every Check; {DEFAULT}")

    add = subject("pictures", evaluate_pictures, "reading chat screenshots and memes")
    add("--only", nargs="+", choices=PICTURE_PARTS, default=PICTURE_PARTS, help="default: all")
    add("--limit", type=positive(int), default=50, help=f"posts in each language; {DEFAULT}")
    add("--out", type=Path, default=Path("runs/pictures"), help=f"for what was read; {DEFAULT}")

    summary = "how emergencies and questions are told from claims"
    intents = subjects.add_parser("intents", help=summary, description=summary)
    intents.set_defaults(run=evaluate_intents)
    add = intents.add_argument
    add("--json", action="store_true", help="print one measure a line, as JSON")
    add("--split", choices=["test", "dev"], default="test", help=f"tune on dev; {DEFAULT}")
    add("--intents", metavar="FOLDER", help="one from `claimlight train intents`")

    add = subject("probe", evaluate_probe, "how often paraphrases are found, and change a verdict")
    add("--limit", type=positive(int), default=100, help=f"messages in each language; {DEFAULT}")
    add("--only", nargs="+", choices=PROBE_MODES, default=PROBE_MODES, help="default: all")
    add("--out", type=Path, default=Path("runs/probe"), help=f"for every Probe; {DEFAULT}")

    add = subject("flips", evaluate_flips, "how often a fresh attack flips the classifier")
    add("--limit", type=positive(int), default=1000, help=f"messages in each language; {DEFAULT}")
    add("--out", type=Path, default=Path("runs/flips"), help=DEFAULT)

    add = subject("highlights", evaluate_highlights, "our highlights beside three other methods")
    add("--limit", type=positive(int), default=100, help=f"texts for each measure; {DEFAULT}")

    add = subject("plain", evaluate_plain, "what a plain BERT learns from CONSTRAINT", False)
    add("folder", type=Path, help="written by `claimlight train classifier --head plain`")

    add = subject("attack", evaluate_attack, "reproduce the table of Li et al., 2020", False)
    add("--sets", nargs="+", choices=ATTACK_SETS, default=ATTACK_SETS, help="default: all")
    add("--preset", choices=list(VICTIM_PRESETS), default="paper", help=f"the victims; {DEFAULT}")
    add("--examples", type=positive(int), default=200, help=f"from each set; {DEFAULT}")
    add("--vectors", metavar="FILE", help="a word2vec text file, for Word-Replace")
    add("--generator", metavar="FOLDER", help="one from `claimlight train generator`")
    add("--top-k", type=positive(int), nargs="*", default=[3, 6, 24, 48], help="for the plot")
    add("--out", type=Path, default=Path("runs/attack"), help=f"rerun to resume; {DEFAULT}")


def evaluate_classifier(arguments: Namespace) -> None:
    from claimlight.training.evaluation.classifier import evaluate

    checker = Checker(classifier=arguments.classifier, library=False)
    examples = [one for one in _split(arguments) if arguments.language in (None, one.language)]
    print_measures(evaluate(checker, examples, arguments.limit), arguments.json)


def evaluate_messages(arguments: Namespace) -> None:
    from claimlight.training.evaluation.messages import evaluate

    languages = [arguments.language] if arguments.language else ["en", "zh"]
    checker_of = partial(Checker, **chosen_models(arguments))
    measures = evaluate(checker_of, languages, arguments.split, arguments.limit, arguments.out)
    print_measures(measures, arguments.json)


def evaluate_verdicts(arguments: Namespace) -> None:
    from claimlight.training.evaluation.verdicts import evaluate

    checker_of = partial(Checker, **chosen_models(arguments))
    print_measures(evaluate(checker_of, arguments.split, arguments.only), arguments.json)


def evaluate_library(arguments: Namespace) -> None:
    from claimlight.training.evaluation.library import evaluate

    checker_of = partial(Checker, **chosen_models(arguments))
    measures = evaluate(checker_of, arguments.split, arguments.limit, arguments.out)
    print_measures(measures, arguments.json)


def evaluate_signs(arguments: Namespace) -> None:
    from claimlight.training.evaluation.signs import evaluate

    checker_of = partial(Checker, **chosen_models(arguments))
    measures = evaluate(checker_of, arguments.split, arguments.limit, arguments.out)
    print_measures(measures, arguments.json)


def evaluate_groups(arguments: Namespace) -> None:
    from claimlight.training.evaluation.groups import evaluate

    checker = Checker(**chosen_models(arguments))
    print_measures(
        evaluate(checker, arguments.split, arguments.limit, arguments.out), arguments.json
    )


def evaluate_pictures(arguments: Namespace) -> None:
    from claimlight.training.evaluation.pictures import evaluate_memes, evaluate_screenshots

    checker_of, split = partial(Checker, **chosen_models(arguments)), arguments.split
    parts = {
        "screenshots": evaluate_screenshots(checker_of, split, arguments.limit, arguments.out),
        "memes": evaluate_memes(split),
    }
    print_measures((one for name in arguments.only for one in parts[name]), arguments.json)


def evaluate_intents(arguments: Namespace) -> None:
    from claimlight.chat.intents import IntentModel
    from claimlight.matching.embedder import Embedder
    from claimlight.training.evaluation.intents import evaluate

    model = IntentModel.load(model_or_shipped(arguments.intents, "intents"), Embedder())
    print_measures(evaluate(model, arguments.split), arguments.json)


def evaluate_probe(arguments: Namespace) -> None:
    from claimlight.training.evaluation.probe import evaluate, evaluate_on_verdicts
    from claimlight.training.evaluation.samples import messages

    classifier, limit, out, measures = arguments.classifier, arguments.limit, arguments.out, []
    if modes := [mode for mode in arguments.only if mode != "verdict"]:
        measures += list(evaluate(classifier, messages(_split(arguments), limit), modes, out))
    if "verdict" in arguments.only:
        measures += list(evaluate_on_verdicts(classifier, arguments.split, limit, out))
    print_measures(measures, arguments.json)


def evaluate_flips(arguments: Namespace) -> None:
    from claimlight.training.evaluation.flips import evaluate

    measures = evaluate(arguments.classifier, _split(arguments), arguments.limit, arguments.out)
    print_measures(measures, arguments.json)


def evaluate_highlights(arguments: Namespace) -> None:
    with research_extra():
        from claimlight.training.evaluation.highlights import evaluate

    measures = evaluate(arguments.classifier, _split(arguments), arguments.limit)
    print_measures(measures, arguments.json)


def evaluate_plain(arguments: Namespace) -> None:
    from claimlight.training.evaluation.plain import evaluate

    print_measures(evaluate(arguments.folder, arguments.mixed_precision), arguments.json)


def evaluate_attack(arguments: Namespace) -> None:
    with research_extra():
        from claimlight.training.evaluation.attack_report import plot_success, table_of
    from claimlight.probe.generators import XLM_ROBERTA, load_generator
    from claimlight.training.evaluation.attack import Experiment
    from claimlight.training.evaluation.attack_sets import load_attack_set

    # Refuses a K that is too large now, and not after the victims have been trained.
    Limits(top_k=max(arguments.top_k, default=1))
    if not arguments.vectors:
        print("Word-Replace is left out, as it needs --vectors", file=sys.stderr)
    named = {"char": BERT_CHINESE, "word": arguments.vectors, "trained": arguments.generator}
    generators = {name: one for name, one in named.items() if one} | {"piece": XLM_ROBERTA.name}
    for generator in generators.values():
        load_generator(generator)
    recipe = replace(VICTIM_PRESETS[arguments.preset], mixed_precision=arguments.mixed_precision)
    out, cells = arguments.out / arguments.preset, []
    for name in arguments.sets:
        experiment = Experiment(load_attack_set(name), recipe, arguments.examples, out / name)
        for cell in experiment.cells(generators, arguments.top_k):
            cells.append(cell)
            if arguments.json:
                print(json.dumps(vars(cell)), flush=True)
    plot_success(cells, out / "success.png")
    if not arguments.json:
        Console().print(table_of(cells), f"Success against K: {out / 'success.png'}", markup=False)


def _split(arguments: Namespace) -> list[Any]:
    from claimlight.training.data.corpus import Corpus

    return getattr(Corpus.load(), arguments.split)
