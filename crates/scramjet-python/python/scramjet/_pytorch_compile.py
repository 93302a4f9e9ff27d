"""What only `torch.compile` needs. Importing this loads the compiler, which takes a second or more."""

import torch

from .torch import _with_whole_rule

# The compiler cannot follow a rule for tangents, and would silently leave it out. It runs this without following it.
with_whole_rule = torch.compiler.allow_in_graph(_with_whole_rule)
