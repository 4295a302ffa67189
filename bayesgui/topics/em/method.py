"""The formulas that every iteration uses, for each family of covariance and for noise."""

from bayesgui.maths.em.families import PLAIN, Family, Locks
from bayesgui.protocol import latex
from bayesgui.protocol.report import Working
from bayesgui.topics.em.stepping import LEAP_FORMULA

JOINT = r"\pi_{0}\,\mathcal{{N}}(x_i \mid \mu_{0}, \Sigma_{0})"
NOISE_JOINT = r"\pi_0 / V"
_SCATTER = r"r_{ij}\,(x_i - \mu_j)(x_i - \mu_j)^T"
_DIAGONAL = r"\mathrm{diag}\,"
_MISFIT = r"\mathrm{tr}(W_j C_j^{-1})"
_TIES = {"E": "equal", "V": "varies"}
# By the letters for shape and orientation: what fixes C, and what a reader must be told of it.
_FORMS = {
    "II": (("C_j = I",), ""),
    "EI": ((rf"C_j \propto {_DIAGONAL} \sum_c W_c / \lambda_c",), ""),
    "VI": ((rf"C_j \propto {_DIAGONAL} W_j",), ""),
    "EE": ((r"C_j \propto \sum_c W_c / \lambda_c",), ""),
    "VV": ((r"C_j \propto W_j",), ""),
    "EV": (
        (r"W_j = D_j \Omega_j D_j^T", r"C_j \propto D_j (\sum_c \Omega_c / \lambda_c) D_j^T"),
        " D holds the eigenvectors of W, and Ω its eigenvalues in order.",
    ),
    "VE": (
        (rf"C_j \propto D\,{_DIAGONAL}(D^T W_j D)\,D^T",),
        " The shared axes D are first turned to lower the sum of tr(W C⁻¹) / λ.",
    ),
}


def ties(family: Family) -> tuple[str, str, str]:
    """Say what the family makes of the components' volume, shape and orientation."""
    return (
        _TIES[family.volume],
        _TIES.get(family.shape, "round"),
        "" if family.spherical else _TIES.get(family.orientation, "upright"),
    )


def described(family: Family) -> str:
    """Return such as "volume varies, shape equal, orientation upright"."""
    parts = zip(("volume", "shape", "orientation"), ties(family), strict=True)
    return ", ".join(f"{part} {tie}" for part, tie in parts if tie)


def evidence(family: Family, index: str, sign: str = r"\textstyle\sum") -> str:
    """Return a row's density, as a sum over the components by `index`."""
    gaussians = f"{sign}_{index} {JOINT.format(index)}"
    return f"{NOISE_JOINT} + {gaussians}" if family.noise else gaussians


def method(family: Family, holed: bool, leapt: bool) -> list[Working]:
    """Return the formulas of the steps, and those of the scores."""
    steps = [_e_step(family), _m_step(family, holed)]
    if family.name not in PLAIN and not family.locks.covariances:
        steps.append(_covariances(family))
    if leapt:
        text = (
            "A leap takes the place of an M step, unless it would lower the likelihood. It "
            "extrapolates the last two sets of parameters θ and the M step's, by a length s."
        )
        steps.append(Working("A leap", text, (LEAP_FORMULA,)))
    scores = Working(
        "The BIC and the ICL",
        "With m free parameters and n rows, the model of lower BIC is the better. The ICL also "
        "charges for components that overlap.",
        (
            r"\mathrm{BIC} = -2 \log L + m \ln n",
            r"\qquad \mathrm{ICL} = \mathrm{BIC} - 2 \sum_i \log \max_j r_{ij}",
        ),
    )
    return [*steps, scores]


def _e_step(family: Family) -> Working:
    text = "The E step finds the responsibility of component j for row i, by Bayes' rule."
    formula = [f"r_{{ij}} = {latex.over(JOINT.format('j'), evidence(family, 'c'))}"]
    if family.noise:
        text += (
            " The noise, component 0, is uniform over the box of volume V that the columns' "
            "ranges span."
        )
        formula.append(r"\qquad r_{i0} = 1 - \sum_j r_{ij}")
    return Working("Every E step", text, tuple(formula))


def _m_step(family: Family, holed: bool) -> Working:
    locks = family.locks
    covariance = {
        "full": rf"\Sigma_j = \frac{{1}}{{N_j}} \sum_i {_SCATTER}",
        "tied": rf"\Sigma = \frac{{1}}{{{_rows(family)}}} \sum_j \sum_i {_SCATTER}",
        "diag": rf"\Sigma_j = \frac{{1}}{{N_j}}\,\mathrm{{diag}} \sum_i {_SCATTER}",
        "spherical": r"\Sigma_j = \frac{I}{d\,N_j} \sum_i r_{ij}\,\|x_i - \mu_j\|^2",
    }.get(family.name, rf"W_j = \sum_i {_SCATTER}")
    updates = (
        (r"\pi_j = \frac{N_j}{n}", locks.weights),
        (r"\pi_0 = \frac{N_0}{n}", locks.weights or not family.noise),
        (r"\mu_j = \frac{1}{N_j} \sum_i r_{ij}\,x_i", locks.means),
        (covariance, locks.covariances),
    )
    what = "the components" if locks == Locks() else "what is not locked"
    text = f"The M step refits {what} to the rows, weighted by those responsibilities."
    if holed:
        text += (
            " Under each component a missing cell takes its conditional mean, and adds its "
            "conditional covariance to the sum for Σ."
        )
    formula = (r"N_j = \sum_i r_{ij}", *(rf"\qquad {each}" for each, held in updates if not held))
    return Working("Every M step", text, formula)


def _covariances(family: Family) -> Working:
    """Return Celeux and Govaert's update from the scatter W, as a volume and a form."""
    form, remark = _FORMS[family.shape + family.orientation]
    volume = latex.over(_MISFIT, r"d\,N_j")
    if family.volume == "E":
        volume = latex.over(rf"\sum_c {_MISFIT.replace('_j', '_c')}", rf"d\,{_rows(family)}")
    if family.iterative:
        remark += " There is no closed form, so each M step goes on from the last covariances."
    return Working(
        f"The covariances of {family.model}",
        f"The family is: {described(family)}. Each covariance is a volume λ times a matrix C of "
        f"determinant 1, which holds its shape and orientation.{remark}",
        (
            r"\Sigma_j = \lambda_j C_j",
            *(rf"\qquad {part}" for part in (*form, rf"\lambda_j = {volume}")),
        ),
    )


def _rows(family: Family) -> str:
    """Return the symbol for the rows that the Gaussians hold between them."""
    return "(n - N_0)" if family.noise else "n"
