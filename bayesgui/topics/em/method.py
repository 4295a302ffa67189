"""The formulas that every iteration uses, for each family of covariance and for noise."""

from bayesgui.maths.em.families import PLAIN, Family, Locks
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.profiles import Vocabulary
from bayesgui.protocol import latex
from bayesgui.protocol.report import Working
from bayesgui.topics.em.stepping import LEAP_FORMULA

_GAUSSIAN = r"\,\mathcal{{N}}(x_i \mid \mu_{0}, \Sigma_{0})"
_PRODUCT = r"\,{{\textstyle\prod_a}} P(a_i \mid {0})"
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


def joint(mixture: Mixture, index: str) -> str:
    """Return a component's weight times its likelihood of a row."""
    parts = [_GAUSSIAN if mixture.means.size else "", _PRODUCT if _has_outcomes(mixture) else ""]
    return rf"\pi_{index}" + "".join(parts).format(index)


def noise_joint(mixture: Mixture) -> str:
    return r"\pi_0\,{\textstyle\prod_a} P(a_i) / V" if _has_outcomes(mixture) else r"\pi_0 / V"


def evidence(mixture: Mixture, index: str, sign: str = r"\textstyle\sum") -> str:
    """Return a row's density, as a sum over the components by `index`."""
    summed = f"{sign}_{index} {joint(mixture, index)}"
    return f"{noise_joint(mixture)} + {summed}" if mixture.family.noise else summed


def method(mixture: Mixture, holed: bool, leapt: bool) -> list[Working]:
    """Return the formulas of the steps, and those of the scores."""
    family, measured = mixture.family, bool(mixture.means.size)
    steps = [_e_step(mixture), _m_step(family, measured, holed)]
    if family.name not in PLAIN and not family.locks.covariances:
        steps.append(_covariances(family))
    if mixture.profiles and _has_outcomes(mixture):
        steps.append(_profiles(mixture.profiles.vocabulary))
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
    return steps if mixture.names else [*steps, scores]


def _has_outcomes(mixture: Mixture) -> bool:
    return bool(mixture.profiles and mixture.profiles.vocabulary.sizes)


def _e_step(mixture: Mixture) -> Working:
    text = "The E step finds the responsibility of component j for row i, by Bayes' rule."
    formula = [f"r_{{ij}} = {latex.over(joint(mixture, 'j'), evidence(mixture, 'c'))}"]
    if _has_outcomes(mixture):
        text += " Each of the row's values and words a gives a factor, and a missing cell none."
    if mixture.names:
        text += " A row whose label is shown belongs wholly to its class."
    if mixture.family.noise:
        text += (
            " The noise, component 0, is uniform over the box of volume V that the columns' "
            "ranges span."
        )
        formula.append(r"\qquad r_{i0} = 1 - \sum_j r_{ij}")
    return Working("Every E step", text, tuple(formula))


def _m_step(family: Family, measured: bool, holed: bool) -> Working:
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
        (r"\mu_j = \frac{1}{N_j} \sum_i r_{ij}\,x_i", locks.means or not measured),
        (covariance, locks.covariances or not measured),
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


def _profiles(vocabulary: Vocabulary) -> Working:
    top, bottom = r"\sum_i r_{ij}\,n_{iv}", r"\sum_i r_{ij}\,n_i"
    text = (
        "The M step also counts each value or word v by the responsibilities. A row has it a "
        "number of times, among all that its cell holds."
    )
    if vocabulary.smoothing.each:
        top, bottom = f"{top} + 1", f"{bottom} + K"
        text += (
            " Laplace's rule adds one imaginary use of each of the column's K, and the "
            "log-likelihood includes these."
        )
    elif vocabulary.has_text:
        text += " No word falls below 1 over the column's uses plus its distinct words."
    return Working("The profiles", text, (rf"P(v \mid j) = {latex.over(top, bottom)}",))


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
