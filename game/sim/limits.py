"""The stated limits. Past them, input is refused before anything large is allocated."""

MAX_SIDE = 2048
MAX_CRITTERS = 250_000
MAX_LEVEL_BYTES = 32 * 2**20
MAX_ARRAY_BYTES = 8 * MAX_SIDE**2 + 2**16  # a .npy file: the largest maze in NumPy's default type, and a header
MAX_PIXELS = 25_000_000  # in a picture of a maze
MAX_COLOURS = 16  # in one too
MAX_UNKNOWN_SYMBOLS = 24  # in a grid; with more, it is text or data
MAX_BRAIN_BYTES = 2 * 2**30  # all of a world's networks and memories together
MAX_CAPACITY = 2**24  # slots in a hash table: four for each cell of the largest maze
MAX_K = 1_000_000  # keeps every key within 32 bits
MAX_SETTINGS_CHARACTERS = 100_000  # in a level file, besides its drawings and other multi-line text
MAX_WORDS = 60_000  # different ones in a grid
MAX_CHANGES = 16
MAX_RETURNS = 10_000_000  # trials whose returns the Python API lists
MAX_LIFESPAN = 1_000_000
MAX_GROUPS = 6
MAX_PATCHES = 64
MAX_STATES = 1_000_000  # in a task
MAX_ACTIONS = 100
MAX_Q_VALUES = 10_000_000  # states × actions
MAX_MODEL_SIZE = 50_000_000  # states × actions × the most outcomes of one state
