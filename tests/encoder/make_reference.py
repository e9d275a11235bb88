"""Writes reference.npz from the transformers implementation, which the tests do not install."""

from pathlib import Path

import numpy as np
import torch
from transformers import AutoTokenizer, EsmModel

NAME = "facebook/esm2_t6_8M_UR50D"
SEQUENCE = "RPDFCLEPPYTGPCKARIIRYFYNAKAGLCQTFVYGGCRAKRNXFKSAEDCMRTC"

if __name__ == "__main__":
    model = EsmModel.from_pretrained(NAME, attn_implementation="eager").eval()
    tokens = AutoTokenizer.from_pretrained(NAME)(SEQUENCE, return_tensors="pt")
    with torch.no_grad():
        output = model(**tokens, output_attentions=True)
    np.savez_compressed(
        Path(__file__).with_name("reference.npz"),
        sequence=SEQUENCE,
        hidden=output.last_hidden_state[0].numpy(),
        last_attention=output.attentions[-1][0, ::4].numpy(),
    )
