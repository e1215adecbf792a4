"""What a letter usually stands for in this field, where nothing is said."""

# In reading a formula
FUNCTION_LETTERS = frozenset(["f", "g", "h", "F", "ell", "phi", "varphi", "psi", "Phi", "Psi", "loss", "risk", "err"])
INDEX_LETTERS = frozenset("ijkt")
RUNNING_LETTERS = INDEX_LETTERS | {"l", "s", "ell"}  # in a recurrence, they stand for any index
COUNTING_LETTERS = frozenset("dkmnHKMNT")  # positive integers
WHOLE_LETTERS = COUNTING_LETTERS | {"i", "j"}  # bound with no set, as in min over k ≥ 1, they may be integers
SIZE_LETTERS = COUNTING_LETTERS - {"k"} | {"p", "D"}  # how many there are in all
SUBSCRIPT_LETTERS = INDEX_LETTERS | frozenset("lmnsNT")  # a_i beside a_n are entries of one sequence
VARIABLE_LETTERS = frozenset("rstuvxyz")  # of integration
MEASURE_LETTERS = frozenset([*"PQFGS", "bbP", "bbQ", "calD", "mu", "nu", "pi", "rho", "lambda", "sigma"])  # dP(x)
IDENTITY_NAMES = frozenset(["I", "bfI", "Id"])  # of the identity matrix
EULER_PRODUCTS = frozenset(["en", "em", "eN"])  # so common that they are typed without a space: log(en/d)

# In choosing a region or typical values, and in a warning; never in a proof or an error
CONFIDENCE, ACCURACY = "delta", "eps"
SMALL_LETTERS = frozenset([CONFIDENCE, ACCURACY])  # at most 1/2
STEP_LETTERS = frozenset(["t", "eta"])  # typically small
SAMPLE_LETTERS = frozenset("nmT")  # typically large
AT_LEAST_ONE = COUNTING_LETTERS - {"M"} | {"G", "A"}  # M is as often a bound; G and A are sizes of sets
TUNED_LETTERS = ("lambda", "lam", "t", "s", "theta", "eta")  # of a generating function's argument, the likeliest first
