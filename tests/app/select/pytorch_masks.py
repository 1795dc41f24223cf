"""Prints data/pytorch.json: what transformers' SAM 2.1 selects in public photographs, and how long it looks at each.

Usage: python pytorch_masks.py TEST_DATA_FOLDER. It needs torch, torchvision, transformers and Pillow.
"""

import itertools
import json
import sys
import time
from pathlib import Path

import torch
from PIL import Image
from transformers import Sam2ImageProcessor, Sam2Model

CASES = {
    "kodak/kodim23.png": [{"points": [[0.27, 0.62], [0.72, 0.5]]}, {"box": [[0.5, 0.1], [0.92, 0.99]]}],
    "kodak/kodim19.png": [{"points": [[0.15, 0.15], [0.85, 0.2]], "without": [[0.45, 0.35]]}],
    "photos/coffee.png": [{"points": [[0.48, 0.35]]}],
    "photos/sunset_pier_20mp.jpg": [{"points": [[0.3, 0.15], [0.7, 0.2]]}],
}


def in_pixels(fractions):
    return torch.tensor([fractions]) * 1024 - 0.5


def runs(logits):
    """The lengths of the runs of cells outside and inside, in turn."""
    lengths = [len(list(run)) for _, run in itertools.groupby((logits > 0).flatten().tolist())]
    return [0, *lengths] if logits[0, 0] > 0 else lengths


@torch.inference_mode()
def results(folder):
    model = Sam2Model.from_pretrained("facebook/sam2.1-hiera-tiny")
    for name, cases in CASES.items():
        pixels = Sam2ImageProcessor()(images=Image.open(folder / name), return_tensors="pt").pixel_values
        start = time.perf_counter()
        seen = model.get_image_embeddings(pixels)
        print(f"{name}: {time.perf_counter() - start:.2f} s", file=sys.stderr)
        for case in cases:
            inside, outside = case.get("points", []), case.get("without", [])
            prompts = {"input_boxes": in_pixels([[*itertools.chain(*case["box"])]])} if "box" in case else {}
            if inside:
                prompts["input_points"] = in_pixels([inside + outside])
                prompts["input_labels"] = torch.tensor([[[1] * len(inside) + [0] * len(outside)]])
            found = model(image_embeddings=seen, **prompts)
            scores = [round(score, 4) for score in found.iou_scores.flatten().tolist()]
            yield {"picture": name, **case, "scores": scores, "masks": [runs(mask) for mask in found.pred_masks[0, 0]]}


lines = [json.dumps(result, separators=(",", ":")) for result in results(Path(sys.argv[1]) / "images")]
print("[\n" + ",\n".join(lines) + "\n]")
