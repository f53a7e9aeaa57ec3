import copy

import torch

from commitwright.papers.onednn import with_onednn


def test_outputs_gradients_and_saved_weights_stay_as_they_were():
    torch.manual_seed(0)
    plain = torch.nn.Sequential(torch.nn.Linear(8, 16), torch.nn.GELU(), torch.nn.Linear(16, 1, bias=False))
    fast, batch = with_onednn(copy.deepcopy(plain)), torch.randn(5, 3, 8).transpose(0, 1)
    torch.testing.assert_close(fast(batch), plain(batch))
    for model in (plain, fast):
        model(batch).sum().backward()
    torch.testing.assert_close(*([weight.grad for weight in model.parameters()] for model in (fast, plain)))
    torch.testing.assert_close(fast.state_dict(), plain.state_dict())
