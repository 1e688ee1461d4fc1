"""Runs inside a Python rank, and answers mpish's questions about it.

A question is fields, and an answer is records of fields. An empty question asks for the stack.
core/native/python.go is the other end.
"""
import gc
import os
import sys
from sys import _getframe

FIELD, RECORD = "\x1f", "\x1e"
LONGEST = 400  # of a value's text
OURS = globals()
INSTALLED = tuple({sys.base_prefix + "/lib/", sys.prefix + "/lib/", "<"})

stacks = []  # their code, kept since python.c knows it by its address
trees = {}  # by file
collecting = None  # the frame that the garbage collector has interrupted


def note_collection(phase, info):
    global collecting
    collecting = _getframe().f_back if phase == "start" else None


def is_own(code):
    name = code.co_filename
    return not (name.startswith(INSTALLED) or "-packages/" in name or name.endswith((".pyx", ".pxi")))


def frames():
    found, frame = [], _getframe()
    while frame:
        if frame.f_globals is not OURS:
            found.append(frame)
        frame = frame.f_back
    return found


def assigned(frame):
    """Returns what the frame's line assigns a new object to, as in `comm = world.Dup()`."""
    import ast

    name = frame.f_code.co_filename
    if name not in trees:
        with open(name, "rb") as source:
            trees[name] = [node for node in ast.walk(ast.parse(source.read())) if isinstance(node, ast.Assign)]
    for node in trees[name]:
        if node.lineno <= frame.f_lineno <= node.end_lineno and isinstance(node.value, ast.Call):
            if getattr(node.value.func, "attr", "")[:1].isupper() or getattr(node.value.func, "attr", "") in MAKERS:
                return ast.unparse(node.targets[0])
    return ""


MAKERS = ("isend", "issend", "ibsend", "irecv")


def encode(records):
    return RECORD.join([FIELD.join(map(str, record)) for record in records]).encode(errors="replace")


def stack():
    """Gives a new number, the test that is running, and each frame."""
    test = os.environ.get("PYTEST_CURRENT_TEST", "") if "_pytest" in sys.modules else ""
    found = frames()
    stacks.append([frame.f_code for frame in found])
    records = [[len(stacks), test.rpartition(" ")[0]]]
    for frame in found:
        code = frame.f_code
        if frame is collecting:
            records.append(["collector", "", "", 0])
        origin = "library" if not is_own(code) else "finalizer" if code.co_name == "__del__" else "own"
        function = getattr(code, "co_qualname", code.co_name).replace("<module>", "")
        records.append([origin, function, code.co_filename, frame.f_lineno or 0])
    return encode(records)


def target():
    return [[assigned(frames()[0])]]


def text_of(value):
    try:
        text = repr(value)
    except Exception as error:
        text = f"<{type(value).__name__}, whose repr fails: {error}>"
    return " ".join(text[:LONGEST].split("\n")) + "…" * (len(text) > LONGEST)


def place_of(value):
    try:
        view = memoryview(value)
        if view.c_contiguous and not isinstance(value, bytes):
            return [sys.modules["mpi4py.MPI"].buffer(value).address, view.nbytes, view.format]
    except Exception:
        pass  # it is no buffer
    return [0, 0, ""]


def describe(name, value):
    """Gives a value's name, type, text and truth, its MPI class and handle, and its buffer's place and format."""
    handle = ["", 0]
    classes = [c.__name__ for c in type(value).__mro__ if c.__module__ == "mpi4py.MPI"]
    if classes and hasattr(value, "handle"):
        handle = [classes[-1], (value.handle + 2**63) % 2**64 - 2**63]
    elif isinstance(value, int):
        handle = ["int", value]
    try:
        truth = bool(value)
    except Exception:
        truth = True
    return [name, type(value).__name__, text_of(value), int(truth), *handle, *place_of(value)]


def variables(level):
    shown = frames()[int(level)].f_locals.items()
    hidden = (type(sys), type, type(variables), type(len))
    return [describe(name, value) for name, value in shown if name[:2] != "__" and not isinstance(value, hidden)]


def buffers_at(address):
    """Describes the variables of the user's innermost function that are buffers, and start at an address."""
    own = [frame for frame in frames() if is_own(frame.f_code)]
    found = [(name, place_of(value)) for name, value in own[0].f_locals.items()] if own else []
    return [[name, *place] for name, place in found if place[0] == int(address)]


def evaluate(level, expression):
    frame = frames()[int(level)]
    return [describe("", eval(expression, {**frame.f_globals, **frame.f_locals}))]


def object_at(address):
    """Returns the object at an address, which must be one whose type's type leads to `type`."""
    import ctypes

    with open("/proc/self/mem", "rb", buffering=0) as memory:
        at = int(address)
        for _ in range(3):
            at = int.from_bytes(os.pread(memory.fileno(), 8, at + 8), sys.byteorder)
    if at != id(type):
        raise ValueError("it is not an object")
    return ctypes.cast(int(address), ctypes.py_object).value


def attribute(address):
    return [[text_of(object_at(address))]]


def plain(state):
    """Says whether a keyval was made with nopython=True. mpi4py 3 and 4 keep that in different ways."""
    keyval = object_at(state)
    return [[str(getattr(keyval, "nopython", not getattr(keyval, "ispy", True)))]]


def callback(state, which):
    """Gives the name, file and line of a function of the keyval whose state mpi4py has at an address."""
    function = getattr(object_at(state), which)
    if not callable(function):
        return [[f"{which}={function}", "", 0]]
    code = function.__code__
    return [[function.__name__, code.co_filename, code.co_firstlineno]]


class Tracer:
    """Reports the lines that a move or a breakpoint may stop at."""

    def __init__(self):
        import ctypes

        self.report = ctypes.PyDLL(None).mpish_python_line
        self.entered = None

    def on_call(self, frame, event, arg):
        if not is_own(frame.f_code):
            return None
        code = frame.f_code
        if {code.co_name, getattr(code, "co_qualname", "")} & self.functions:
            self.entered = frame
        return self.on_line

    def on_line(self, frame, event, arg):
        at = f"{os.path.basename(frame.f_code.co_filename)}:{frame.f_lineno}"
        if event == "line" and (self.everywhere or frame in self.stepped or at in self.lines or frame is self.entered):
            self.first, self.entered = frame is self.entered, None
            self.report()
        return self.on_line


tracer = None


def trace(everywhere, outermost, lines, functions):
    """Has so many of the outermost frames report all their lines, and any frame some lines."""
    global tracer
    if not (tracer or everywhere == "1" or int(outermost) or lines or functions):
        return []  # the program may have a tracer of its own
    tracer = tracer or Tracer()
    found = frames()
    tracer.everywhere, tracer.stepped = everywhere == "1", found[::-1][: int(outermost)]
    tracer.lines, tracer.functions = set(lines.split("\n")) - {""}, set(functions.split("\n")) - {""}
    wanted = tracer.everywhere or tracer.stepped or tracer.lines or tracer.functions
    for frame in found:
        frame.f_trace = tracer.on_line if wanted and is_own(frame.f_code) else None
    sys.settrace(tracer.on_call if wanted else None)
    return []


def is_first_line():
    return [[int(tracer.first)]]


def code_lines(name):
    """Gives each line of a file that has code, with its function."""
    with open(name, "rb") as source:
        codes, records = [compile(source.read(), name, "exec")], []
    for code in codes:
        codes += [inner for inner in code.co_consts if isinstance(inner, type(code))]
        lines = {line for _, _, line in code.co_lines() if line}
        records += [[line, getattr(code, "co_qualname", code.co_name)] for line in lines]
    return records


def answer(question):
    """A collection now would run finalizers in the middle of a call, so there is none."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        if not question:
            return stack()
        name, *arguments = question.decode(errors="replace").split(FIELD)
        return encode(OURS[name](*arguments))
    except BaseException as error:
        return encode([["!", f"{type(error).__name__}: {error}"]])
    finally:
        if enabled:
            gc.enable()


gc.callbacks.append(note_collection)
if hasattr(sys.stdout, "reconfigure"):
    sys.stdout.reconfigure(line_buffering=True)  # as for C, so that a rank which is stopped has said all
