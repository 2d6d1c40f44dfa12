"""`claimlight train`. An option that is left out has its default from training/recipe.py."""

import os
from argparse import Namespace
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from claimlight.cli.arguments import (
    DEFAULT,
    add_matching_options,
    add_precision_option,
    positive,
    seed,
)
from claimlight.cli.terminal import research_extra
from claimlight.errors import InputError
from claimlight.training.recipe import (
    GENERATOR_PRESETS,
    OWN_DATA,
    PAIR_RECIPES,
    HardeningRecipe,
    PlainRecipe,
    Recipe,
    Schedule,
    SignsRecipe,
)

AnyRecipe = TypeVar("AnyRecipe", bound=Schedule)

NOT_OF_A_RECIPE = {"run", "out", "head", "harden", "data", "preset"}
DEFAULTS = "Defaults depend on what is trained; see training/recipe.py."


def register(commands: Any) -> None:
    models = commands.add_parser("train", help="train a model").add_subparsers(
        required=True, metavar="MODEL"
    )

    def model(name: str, run: Any, summary: str) -> Any:
        parser = models.add_parser(name, help=f"{summary}; rerun to resume", epilog=DEFAULTS)
        parser.set_defaults(run=run)
        add = parser.add_argument
        add("--out", type=Path, default=Path("runs", name), help=DEFAULT)
        add("--layers", type=positive(int), help="for a generator or a plain head")
        add("--max-steps", type=positive(int), help="end the schedule after this many steps")
        add("--learning-rate", type=positive(float))
        add("--batch-pieces", type=positive(int), help="pieces in a batch, for each process")
        add("--checkpoint-every", type=positive(int), help="in steps")
        add("--seed", type=seed)
        add_precision_option(parser)
        return add

    add = model("classifier", train_classifier, "fine-tune the classifier")
    add("--data", type=Path, metavar="FILE", help="CSV, Excel or JSON Lines, with text and label")
    add("--head", choices=["pooling", "plain"], default="pooling", help="plain: the usual recipe")
    add("--harden", action="store_true", help="train on paraphrases that the probe finds")
    add("--probed", type=positive(int), help="training texts that --harden probes")
    add("--start-from", metavar="FOLDER", help="go on from a trained classifier, or `shipped`")
    add("--base", help="a BERT-family model, by Hugging Face name or folder")
    add("--language", choices=["en", "zh"], help="train on one language only")
    add("--epochs", type=positive(int))
    add("--lora-rank", type=positive(int))
    add("--frozen-layers", type=int, help="lowest layers left as they are")

    for job in PAIR_RECIPES:
        add = model(job, partial(train_pair_model, job), f"adapt the {job} model")
        add("--start-from", metavar="FOLDER", help="go on from a trained one, or `shipped`")
        add("--base", help="a pair classifier, by Hugging Face name or folder")
        add("--epochs", type=positive(int))
        add("--lora-rank", type=positive(int))
        add("--frozen-layers", type=int, help="lowest layers left as they are")
        add("--favour", nargs="+", metavar="KIND", help="train mostly on pairs of these kinds")
        add("--negatives", type=int, choices=range(13), metavar="N", help="from search, for a post")
        if job == "matcher":
            add("--harden", action="store_true", help="add rewordings that weaken its matches")

    add = model("signs", train_signs, "fine-tune the tagger of warning signs and scams")
    add("--start-from", metavar="FOLDER", help="go on from a trained one, or `shipped`")
    add("--base", help="a BERT-family model, by Hugging Face name or folder")
    add("--epochs", type=positive(int))
    add("--lora-rank", type=positive(int))
    add("--frozen-layers", type=int, help="lowest layers left as they are")

    summary = "fit the thresholds of a matcher and a stance model, and save them in their folders"
    thresholds = models.add_parser("thresholds", help=summary, description=summary)
    thresholds.set_defaults(run=fit_thresholds)
    add_matching_options(thresholds, required=True)
    thresholds.add_argument("--limit", type=positive(int), help="posts of each kind; default: all")

    summary = "train the model that tells emergencies and questions from claims"
    intents = models.add_parser("intents", help=summary, description=summary)
    intents.set_defaults(run=train_intents)
    intents.add_argument("--out", type=Path, default=Path("runs/intents"), help=DEFAULT)

    add = model("generator", train_generator, "pre-train a piece-level masked language model")
    add("--preset", choices=list(GENERATOR_PRESETS), default="paper", help=DEFAULT)
    add("--text", nargs="+", metavar="FILE", help="UTF-8 text; default: the public Chinese sets")
    add("--vocabulary-size", type=positive(int))
    add("--start-from", metavar="BERT", help="take its weights; by Hugging Face name or folder")
    add("--width", type=positive(int), help="of a model that starts from nothing")


def train_classifier(arguments: Namespace) -> None:
    if arguments.head == "plain" and (arguments.harden or arguments.data):
        raise InputError(
            "--head plain is the recipe for CONSTRAINT; it takes no --harden or --data"
        )
    if arguments.head == "plain":
        _train_plain(_recipe(PlainRecipe(), arguments), arguments.out)
    elif arguments.harden:
        recipe = _recipe(HardeningRecipe(), arguments)
        corpus = _corpus(arguments.data, recipe)
        from claimlight.training.classifier.harden import harden

        harden(recipe, corpus, arguments.out)
        _write_card(arguments, recipe, corpus)
    else:
        _train_pooling(arguments)
    _announce("classifier", arguments.out)


def train_pair_model(job: str, arguments: Namespace) -> None:
    _is_new(arguments)
    recipe = _recipe(PAIR_RECIPES[job], arguments)
    from claimlight.training.matching.train import train, training_pairs

    train(job, recipe, training_pairs(recipe, getattr(arguments, "harden", False)), arguments.out)
    _announce(f"{job} model", arguments.out)


def train_signs(arguments: Namespace) -> None:
    _is_new(arguments)
    recipe = _recipe(SignsRecipe(), arguments)
    from claimlight.training.signs.examples import examples
    from claimlight.training.signs.train import train

    train(recipe, examples("train"), examples("dev"), arguments.out)
    _announce("sign tagger", arguments.out)


def fit_thresholds(arguments: Namespace) -> None:
    from claimlight.training.matching.thresholds import fit

    for name, value in fit(arguments.matcher, arguments.stance, arguments.limit).items():
        print(f"{name}: {value}")


def train_intents(arguments: Namespace) -> None:
    from claimlight.matching.embedder import Embedder
    from claimlight.training.intents.examples import emergencies, questions, training_utterances
    from claimlight.training.intents.train import save, train, with_thresholds

    model = train(training_utterances(), Embedder())
    save(with_thresholds(model, emergencies("dev"), questions("dev").values()), arguments.out)
    _announce("intent model", arguments.out)


def train_generator(arguments: Namespace) -> None:
    recipe = _recipe(GENERATOR_PRESETS[arguments.preset], arguments)
    if arguments.width and recipe.start_from:
        raise InputError(f"--width does not apply: the generator starts from {recipe.start_from}")
    with research_extra():
        from claimlight.training.generator.train import train_generator

    train_generator(recipe, arguments.out)
    _announce("generator and its report.json", arguments.out)


def _is_new(arguments: Namespace) -> bool:
    is_new = any(
        one is not None for one in (arguments.base, arguments.lora_rank, arguments.frozen_layers)
    )
    if is_new and arguments.start_from:
        raise InputError("--start-from keeps its own base, LoRA rank and frozen layers")
    return is_new


def _train_pooling(arguments: Namespace) -> None:
    is_new = _is_new(arguments)
    recipe = _recipe(OWN_DATA if arguments.data else Recipe(), arguments)
    recipe = replace(recipe, start_from=None) if is_new else recipe
    corpus = _corpus(arguments.data, recipe)
    from claimlight.training.classifier.train import train

    train(recipe, corpus, arguments.out)
    _write_card(arguments, recipe, corpus)


def _write_card(arguments: Namespace, recipe: Schedule, corpus: Any) -> None:
    from claimlight.training.classifier.model_card import write_card

    if arguments.data and _is_main_process():
        write_card(arguments.out, arguments.data, recipe, corpus)


def _train_plain(recipe: PlainRecipe, out: Path) -> None:
    from claimlight.training.classifier.plain import train_plain
    from claimlight.training.data.sources import constraint_as_published

    train_plain(recipe, constraint_as_published(), out)


def _corpus(data: Path | None, recipe: Schedule) -> Any:
    from claimlight.training.data.corpus import Corpus
    from claimlight.training.data.own import own_corpus

    return (
        own_corpus(data, recipe.seed, getattr(recipe, "language", None)) if data else Corpus.load()
    )


def _recipe(defaults: AnyRecipe, arguments: Namespace) -> AnyRecipe:
    given = {name: value for name, value in vars(arguments).items() if value is not None}
    options = {name: given[name] for name in given.keys() - NOT_OF_A_RECIPE}
    if misplaced := sorted(options.keys() - {field.name for field in fields(defaults)}):
        raise InputError(f"--{misplaced[0].replace('_', '-')} does not apply to this training")
    return replace(defaults, **options)


def _announce(what: str, out: Path) -> None:
    if _is_main_process():
        print(f"Saved the {what} in {out}")


def _is_main_process() -> bool:
    return os.environ.get("RANK", "0") == "0"
