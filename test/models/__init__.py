"""The schemes in plain Python, as oracles for the tests."""

from anyring.schemes import SCHEMES

from .fips import MlDsa, MlKem
from .lac import Lac
from .ntru import Ntru
from .saber import Saber


def model_of(scheme):
    """The model of the parameter set with this name."""
    models = {"saber": Saber, "ntru": Ntru, "lac": Lac, "ml-kem": MlKem, "ml-dsa": MlDsa}
    return models[SCHEMES[scheme].family](scheme)
