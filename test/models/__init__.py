"""The schemes in plain Python, as oracles for the tests."""

from anyring.schemes import SCHEMES

from .lac import Lac
from .ntru import Ntru
from .saber import Saber


def model_of(scheme):
    """The model of the parameter set with this name."""
    return {"saber": Saber, "ntru": Ntru, "lac": Lac}[SCHEMES[scheme].family](scheme)
