"""Finding, loading and running a sentence-transformers model, for `Encoder`."""

import hashlib
import os
import re
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import lru_cache
from itertools import pairwise
from math import isfinite
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from janlp.errors import ArgumentError, MissingDependencyError, import_extra
from janlp.features.chunks import fitting_pieces
from janlp.features.unit_vectors import unit_rows
from janlp.params import public

EXTRA = "embeddings"

# Some models read 8,000 tokens at once, in time and memory that grow with the square of that.
_MOST_TOKENS = 512
_HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
_FOLDER_REVISION = "sha256:"


@public
class Source(NamedTuple):
    """Exactly one model. `revision` is a commit on the hub, or a digest of a folder's files."""

    name: str
    revision: str

    @property
    def is_folder(self) -> bool:
        return self.revision.startswith(_FOLDER_REVISION)


def find_model(model: str | os.PathLike[str], revision: str | None, download: bool) -> Source:
    """Look for a folder of that name, and then on the Hugging Face Hub."""
    folder = Path(model).expanduser().absolute()
    if folder.is_dir() and model:
        found = Source(str(folder), _digest(folder))
        if revision not in (None, found.revision):
            raise ArgumentError(
                f"the encoder in {folder} has the revision {found.revision}, not {revision}: "
                "its files have changed. Put the earlier ones back, or fit again"
            )
        return found
    was_folder = revision is not None and revision.startswith(_FOLDER_REVISION)
    if was_folder or not (isinstance(model, str) and _HUB_NAME.fullmatch(model)):
        raise ArgumentError(f"the encoder was not found: there is no folder {folder}")
    name = model if "/" in model else f"sentence-transformers/{model}"
    hub = import_extra("huggingface_hub", EXTRA)
    for file in ("modules.json", "config.json"):  # A plain transformer has only the second.
        try:
            path = hub.hf_hub_download(name, file, revision=revision, local_files_only=not download)
            return Source(name, Path(path).parent.name)
        except (OSError, ValueError, hub.errors.EntryNotFoundError) as error:
            cause = error
    remedy = f"Encoder({name!r}, revision={revision!r}) or --encoder {name}"
    raise ArgumentError(
        f"the encoder {name!r} was not found in the folder {folder}, in the cache "
        f"{hub.constants.HF_HUB_CACHE}"
        + (
            ", or on the Hugging Face Hub. Check its name, and the connection"
            if download
            else f", and nothing is downloaded unasked. To download it, pass {remedy}"
        )
    ) from cause


def _digest(folder: Path) -> str:
    if not any((folder / name).is_file() for name in ("modules.json", "config.json")):
        raise ArgumentError(f"{folder} holds no encoder: it has no modules.json or config.json")
    # A model's parts lie at most one folder down. Its card and hidden files change no vector.
    files = {path.relative_to(folder): path for at in ("*", "*/*") for path in folder.glob(at)}
    digest = hashlib.sha256()
    for name in sorted(files, key=Path.as_posix):
        is_hidden = any(part.startswith(".") for part in name.parts)
        if files[name].is_file() and name.suffix != ".md" and not is_hidden:
            with files[name].open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return _FOLDER_REVISION + digest.hexdigest()[:40]


@lru_cache(maxsize=2)
def load_model(source: Source, device: str | None, download: bool) -> Any:
    """Load a model once for all the encoders that name it."""
    library = import_extra("sentence_transformers", EXTRA)
    if int(library.__version__.partition(".")[0]) < 6:
        raise MissingDependencyError(
            f"sentence-transformers {library.__version__} runs any code that a model's folder "
            'names. Run: pip install "sentence-transformers>=6"'
        )
    try:
        import_extra("torch", EXTRA).empty(0, device=device)
    except Exception as error:  # Each kind of device has an error of its own.
        raise ArgumentError(f"device {device!r} cannot be used here: {error!s:.300}") from error
    logging = import_extra("transformers.utils.logging", EXTRA)
    hides_bars = logging.is_progress_bar_enabled() and not (sys.stderr and sys.stderr.isatty())
    if hides_bars:  # They would fill a log file.
        logging.disable_progress_bar()
    try:
        return library.SentenceTransformer(
            source.name,
            revision=None if source.is_folder else source.revision,
            device=device,
            trust_remote_code=False,
            local_files_only=source.is_folder or not download,
        )
    except Exception as error:  # Each of the model's parts has a loader with errors of its own.
        cause = f"{error!s:.500}"
        if "trust_remote_code" in str(error):  # The library's advice is to run it.
            cause = "it needs code of its own, and janlp runs none that comes with a model"
        raise ArgumentError(f"the encoder {source.name} cannot be loaded: {cause}") from error
    finally:
        if hides_bars:
            logging.enable_progress_bar()


def computing_in(precision: str, model: Any) -> AbstractContextManager[Any]:
    """Return the context in which the model multiplies in `precision`. Sums stay in float32."""
    torch, device = import_extra("torch", EXTRA), model.device.type
    if precision == "auto":
        # An older PyTorch cannot tell.
        abilities: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
        is_made_for_it = device == "cpu" and abilities.get("avx512_bf16")
        precision = "bfloat16" if is_made_for_it else "float32"
    if precision == "float32":
        return nullcontext()
    return torch.autocast(device, getattr(torch, precision))


def own_prompt(model: Any, query: bool) -> str:
    """Return what the model's makers put before a query, or before a document."""
    names = ["query"] if query else ["document", "passage", "corpus"]
    return next(filter(None, map(model.prompts.get, [*names, model.default_prompt_name])), "")


def read_whole(
    model: Any, texts: list[str], prompt: str, query: bool, batch_size: int
) -> np.ndarray:
    """Return each text's vector: the sum of its chunks' unit vectors, weighted by their length."""
    chunks = [[text] for text in texts]
    if isfinite(model.max_seq_length or np.inf):

        def count(text: str) -> int:
            return len(model.tokenizer(text, add_special_tokens=False, verbose=False).input_ids)

        room = min(model.max_seq_length, _MOST_TOKENS) - len(model.tokenizer(prompt).input_ids)
        chunks = [_chunks(text, count, max(room, 1)) for text in texts]
    flat = [chunk for own in chunks for chunk in own]
    vectors = (model.encode_query if query else model.encode_document)(
        flat,
        prompt=prompt,
        batch_size=batch_size,
        show_progress_bar=False,
    )
    vectors = unit_rows(vectors.astype(np.float32))
    vectors *= np.array([[max(len(chunk), 1)] for chunk in flat], np.float32)
    return np.add.reduceat(vectors, np.cumsum([0, *map(len, chunks[:-1])]))


def _chunks(text: str, count: Callable[[str], int], room: int) -> list[str]:
    """Cut a text into runs of whole sentences, each of at most `room` tokens."""
    pieces = list(fitting_pieces(text, lambda piece: count(piece) <= room))
    if len(pieces) < 2:
        return [text]
    chunks, used = [""], 0
    for start, end in pairwise([0, *(start for start, _ in pieces[1:]), len(text)]):
        size = count(text[start:end])
        if used + size > room and used:
            chunks.append("")
            used = 0
        chunks[-1] += text[start:end]
        used += size
    return chunks
