"""How time grows on a text that repeats one hostile piece: 8-fold if linear, 64-fold if not."""

from collections.abc import Callable, Iterable
from time import process_time
from timeit import repeat

LENGTH = 4000
TIMER_NOISE = 2e-4


def worst_growth(job: Callable[[str], object], pieces: Iterable[str]) -> tuple[float, str]:
    """Return the largest ratio of times for a text and one an eighth as long, and its piece."""

    def time(piece: str, length: int) -> float:
        # The ending gets past the quick checks that skip a text with no such character.
        text = "あ" + piece * (length // len(piece)) + "あ\0 @ # / < 底本"
        return min(repeat(lambda: job(text), timer=process_time, repeat=3, number=1)) + TIMER_NOISE

    return max((time(piece, 8 * LENGTH) / time(piece, LENGTH), piece) for piece in pieces)
