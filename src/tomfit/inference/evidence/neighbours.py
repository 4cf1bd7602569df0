"""Find the cells beside a cell, and judge from them how much it may hide."""

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.compiled import kernel

# In place of a cell's first child.
LEAF = -1
# In place of a neighbour that has not been looked up.
UNKNOWN = -1
# A face that ends the prior has this for its neighbour, less the number of its base cell.
_BEYOND = -2
# Of an even slope, this share of the jump may hide in a cell. It grows to all of it as the slope
# gets steep, in nats a cell.
_SLOPE_SHARE = 0.2
_STEEP = 3.0


@kernel
def find_neighbours(
    cells: Integers,
    unit: Integers,
    shape: Integers,
    first_child: Integers,
    split_axis: Integers,
    centre: Floats,
    width: Floats,
    neighbours: Integers,
) -> None:
    """Bring these cells' neighbours up to date, by walking down from the earlier ones."""
    axes = len(shape)
    for cell in cells:
        for axis in range(axes):
            for side in range(2):
                neighbour = neighbours[cell, axis, side]
                across = centre[cell, axis] + (side - 0.5) * (width[cell, axis] + 2e-15)
                if neighbour == UNKNOWN:
                    neighbour = unit[cell]
                    for along in range(axes):
                        point = across if along == axis else centre[cell, along]
                        position = min(int(point * shape[along]), shape[along] - 1)
                        neighbour = neighbour * shape[along] + position
                    if not 0 < across < 1:
                        neighbour = _BEYOND - neighbour
                while neighbour >= 0 and first_child[neighbour] != LEAF:
                    along = split_axis[neighbour]
                    point = across if along == axis else centre[cell, along]
                    offset, sixth = point - centre[neighbour, along], width[neighbour, along] / 6
                    neighbour = first_child[neighbour] + (offset > -sixth) + (offset > sixth)
                neighbours[cell, axis, side] = neighbour


@kernel
def hidden_rises(
    cells: Integers, neighbours: Integers, width: Floats, log_mean: Floats, edges: Floats
) -> Floats:
    """Take the larger jump to a neighbour, but less of it where it is part of a gentle slope."""
    rises = np.zeros((len(cells), width.shape[1]))
    for index, cell in enumerate(cells):
        for axis in range(width.shape[1]):
            jump = bend = 0.0
            for side in range(2):
                neighbour = neighbours[cell, axis, side]
                if neighbour >= 0:
                    beyond, reach = log_mean[neighbour], width[cell, axis] + width[neighbour, axis]
                else:
                    beyond, reach = edges[_BEYOND - neighbour, axis, side], width[cell, axis]
                if beyond != log_mean[cell]:
                    jump = max(jump, abs(beyond - log_mean[cell]))
                    bend += (beyond - log_mean[cell]) * 2 * width[cell, axis] / reach
            least = jump * (_SLOPE_SHARE + jump / _STEEP)
            rises[index, axis] = jump if least >= jump else min(max(abs(bend), least), jump)
    return rises
