"""A training job without dropout, which another process can import."""

import torch

from commitwright.models import training


def fit_line(state):
    """Its batches divide unevenly between two processes, and the last leaves one of them nothing."""
    torch.manual_seed(0)
    model, points, seen = torch.nn.Linear(3, 1), torch.randn(25, 4), []

    def loss_of(prepared, batch):
        seen.extend(batch)
        rows = points[batch].to(model.weight.device)
        return torch.nn.functional.mse_loss(prepared(rows[:, :3]), rows[:, 3:])

    batches = [list(range(start, min(start + size, 25))) for start, size in ((0, 3), (3, 7), (10, 5), (15, 9), (24, 1))]
    training.train(model, loss_of, batches, training.Plan(0.1), state)
    return {"rows": len(seen), "weights": model.weight[0].tolist()}
