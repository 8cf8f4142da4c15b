"""The stated limits on problems, rows and fits. Those on the insides of a file are in `tables/size.py`."""

MAX_CLASSES = 30
MAX_CLUSTERS = MAX_CLASSES  # in all; each is one of the Bayes rule's scores
MAX_DECISIONS = 60  # a set of decisions is one 64-bit mask
MAX_VARIABLES = 200
MAX_NAME = 200  # characters in the name of a class or variable
MAX_ROWS = 2_000_000
MAX_FILE_BYTES = 100 * 2**20
MAX_SIMULATED_POINTS = 1_000_000

MAX_LOGISTIC_COEFFICIENTS = 1000
MAX_LOGISTIC_WORK = 5 * 10**9  # rows × coefficients²
MAX_NEIGHBOUR_ROWS = 20_000
MAX_NEIGHBOUR_ROWS_IF_FEW = 200_000  # with so few variables that a tree can search them
