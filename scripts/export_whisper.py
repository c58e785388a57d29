"""Writes a Whisper model of the Hugging Face hub (tiny, base or small) for sherpa-onnx.

The graphs are built straight from the weights, so PyTorch is not needed.
"""

import argparse
import base64
import json
from pathlib import Path
from typing import Any

import huggingface_hub
import numpy as np
import onnx
import safetensors.numpy


class Network:
    """An ONNX graph under construction. Values go by name, and numbers become constants."""

    def __init__(self, weights: dict[str, Any], heads: int, width: int) -> None:
        self.weights, self.heads, self.width = weights, heads, width
        self.nodes: list[Any] = []
        self.constants: dict[str, Any] = {}

    def constant(self, value: Any, name: str = "") -> str:
        array = np.asarray(value)
        name = name or f"constant{len(self.constants)}"
        array = array.astype(np.float32 if array.dtype.kind == "f" else np.int64)
        self.constants[name] = onnx.numpy_helper.from_array(array, name)
        return name

    def weight(self, name: str) -> str:
        return self.constant(self.weights[f"model.{name}"], name)

    def op(self, kind: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        output = output or f"value{len(self.nodes)}"
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        self.nodes.append(onnx.helper.make_node(kind, names, [output], **attributes))
        return output

    def linear(self, x: str, name: str) -> str:
        x = self.op("MatMul", x, self.weights[f"model.{name}.weight"].T)
        has_bias = f"model.{name}.bias" in self.weights
        return self.op("Add", x, self.weight(f"{name}.bias")) if has_bias else x

    def norm(self, x: str, name: str) -> str:
        scale, shift = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.op("LayerNormalization", x, scale, shift)

    def gelu(self, x: str) -> str:
        gate = self.op("Add", self.op("Erf", self.op("Div", x, 2**0.5)), 1.0)
        return self.op("Mul", self.op("Mul", x, gate), 0.5)

    def attend(self, x: str, name: str, keys: str, values: str, mask: str = "") -> str:
        def by_head(rows: str, order: list[int]) -> str:
            split = self.op("Reshape", rows, [0, 0, self.heads, self.width // self.heads])
            return self.op("Transpose", split, perm=order)

        queries = self.op("Mul", self.linear(x, f"{name}.q_proj"), (self.heads / self.width) ** 0.5)
        scores = self.op("MatMul", by_head(queries, [0, 2, 1, 3]), by_head(keys, [0, 2, 3, 1]))
        shares = self.op("Softmax", self.op("Add", scores, mask) if mask else scores, axis=-1)
        mixed = self.op("MatMul", shares, by_head(values, [0, 2, 1, 3]))
        mixed = self.op("Reshape", self.op("Transpose", mixed, perm=[0, 2, 1, 3]), [0, 0, -1])
        return self.linear(mixed, f"{name}.out_proj")

    def add_feed_forward(self, x: str, layer: str) -> str:
        hidden = self.gelu(self.linear(self.norm(x, f"{layer}.final_layer_norm"), f"{layer}.fc1"))
        return self.op("Add", x, self.linear(hidden, f"{layer}.fc2"))

    def stack(self, values: list[str], output: str) -> str:
        rows = [self.op("Unsqueeze", value, [0]) for value in values]
        return self.op("Concat", *rows, axis=0, output=output)

    def model(self, inputs: dict[str, int], outputs: dict[str, int]) -> Any:
        """`inputs` and `outputs` give the rank of each."""

        def declared(ranks: dict[str, int]) -> list[Any]:
            whole, real = onnx.TensorProto.INT64, onnx.TensorProto.FLOAT
            declare = onnx.helper.make_tensor_value_info
            return [
                declare(name, whole if rank < 3 else real, [None] * rank)
                for name, rank in ranks.items()
            ]

        graph = onnx.helper.make_graph(
            self.nodes,
            "whisper",
            declared(inputs),
            declared(outputs),
            list(self.constants.values()),
        )
        return onnx.helper.make_model(
            graph, opset_imports=[onnx.helper.make_opsetid("", 17)], ir_version=8
        )


def encoder_model(net: Network, config: dict[str, Any]) -> Any:
    x = "mel"
    for name, stride in (("encoder.conv1", 1), ("encoder.conv2", 2)):
        kernel, bias = net.weight(f"{name}.weight"), net.weight(f"{name}.bias")
        x = net.gelu(net.op("Conv", x, kernel, bias, pads=[1, 1], strides=[stride]))
    frames = net.op("Shape", x, start=2)
    positions = net.op("Slice", net.weight("encoder.embed_positions.weight"), [0], frames)
    x = net.op("Add", net.op("Transpose", x, perm=[0, 2, 1]), positions)
    for index in range(config["encoder_layers"]):
        name = f"encoder.layers.{index}.self_attn"
        normed = net.norm(x, f"{name}_layer_norm")
        keys, values = (net.linear(normed, f"{name}.{kind}_proj") for kind in "kv")
        x = net.op("Add", x, net.attend(normed, name, keys, values))
        x = net.add_feed_forward(x, f"encoder.layers.{index}")
    x = net.norm(x, "encoder.layer_norm")
    for kind in "kv":
        layers = range(config["decoder_layers"])
        rows = [net.linear(x, f"decoder.layers.{i}.encoder_attn.{kind}_proj") for i in layers]
        net.stack(rows, f"n_layer_cross_{kind}")
    return net.model({"mel": 3}, {"n_layer_cross_k": 4, "n_layer_cross_v": 4})


def decoder_model(net: Network, config: dict[str, Any]) -> Any:
    context = config["max_target_positions"]
    end = net.op("Add", "offset", net.op("Shape", "tokens", start=1))
    embedding = net.weight("decoder.embed_tokens.weight")
    positions = net.op("Slice", net.weight("decoder.embed_positions.weight"), "offset", end)
    x = net.op("Add", net.op("Gather", embedding, "tokens"), positions)
    future = np.triu(np.full((context, context), -np.inf), 1)
    mask = net.op("Slice", net.op("Slice", future, "offset", end), [0], end, [1])
    caches: dict[str, list[str]] = {"k": [], "v": []}
    for index in range(config["decoder_layers"]):
        layer = f"decoder.layers.{index}"
        normed = net.norm(x, f"{layer}.self_attn_layer_norm")
        so_far = []
        for kind, updated in caches.items():
            cache = net.op("Gather", f"in_n_layer_self_{kind}_cache", index)
            new = net.linear(normed, f"{layer}.self_attn.{kind}_proj")
            so_far.append(net.op("Concat", net.op("Slice", cache, [0], "offset", [1]), new, axis=1))
            rest = net.op("Slice", cache, end, [context], [1])
            updated.append(net.op("Concat", so_far[-1], rest, axis=1))
        x = net.op("Add", x, net.attend(normed, f"{layer}.self_attn", so_far[0], so_far[1], mask))
        keys, values = (net.op("Gather", f"n_layer_cross_{kind}", index) for kind in "kv")
        normed = net.norm(x, f"{layer}.encoder_attn_layer_norm")
        x = net.op("Add", x, net.attend(normed, f"{layer}.encoder_attn", keys, values))
        x = net.add_feed_forward(x, layer)
    x = net.norm(x, "decoder.layer_norm")
    net.op("MatMul", x, net.op("Transpose", embedding), output="logits")
    outputs = {
        net.stack(rows, f"out_n_layer_self_{kind}_cache"): 4 for kind, rows in caches.items()
    }
    inputs = [
        "in_n_layer_self_k_cache",
        "in_n_layer_self_v_cache",
        "n_layer_cross_k",
        "n_layer_cross_v",
    ]
    return net.model(
        {"tokens": 2, **dict.fromkeys(inputs, 4), "offset": 1}, {"logits": 3, **outputs}
    )


def metadata(
    config: dict[str, Any], tokens: dict[str, int], generation: dict[str, Any]
) -> dict[str, str]:
    languages = generation.get("lang_to_id", {})
    start = [tokens["<|startoftranscript|>"]]
    if languages:
        start += [tokens["<|en|>"], tokens["<|transcribe|>"]]
    entries = {
        "model_type": "whisper",
        "n_mels": config["num_mel_bins"],
        "n_text_layer": config["decoder_layers"],
        "n_text_ctx": config["max_target_positions"],
        "n_text_state": config["d_model"],
        "n_vocab": config["vocab_size"],
        "sot": start[0],
        "sot_sequence": ",".join(map(str, start)),
        "eot": tokens["<|endoftext|>"],
        "blank_id": tokens["Ġ"],
        "translate": tokens["<|translate|>"],
        "transcribe": tokens["<|transcribe|>"],
        "no_timestamps": tokens["<|notimestamps|>"],
        "no_speech": tokens["<|notimestamps|>"] - 1,
        "is_multilingual": int(bool(languages)),
        "all_language_tokens": ",".join(map(str, languages.values())),
        "all_language_codes": ",".join(name.strip("<|>") for name in languages),
    }
    return {key: str(value) for key, value in entries.items()}


def token_lines(tokens: dict[str, int]) -> str:
    """Each token's bytes in base64. The vocabulary writes unprintable bytes as U+0100 and up."""
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    others = [byte for byte in range(256) if byte not in printable]
    byte_of = {chr(byte): byte for byte in printable} | {
        chr(256 + i): byte for i, byte in enumerate(others)
    }
    return "".join(
        f"{base64.b64encode(bytes(byte_of[letter] for letter in token)).decode()} {number}\n"
        for token, number in tokens.items()
        if token and number < tokens["<|endoftext|>"]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a name such as openai/whisper-tiny, or a folder")
    parser.add_argument("output", type=Path)
    given = parser.parse_args()
    source = Path(given.model)
    if not source.is_dir():
        source = Path(
            huggingface_hub.snapshot_download(
                given.model, allow_patterns=["*.json", "model.safetensors"]
            )
        )
    config, generation, vocabulary, added = (
        json.loads((source / f"{name}.json").read_bytes())
        for name in ("config", "generation_config", "vocab", "added_tokens")
    )
    tokens = vocabulary | added
    weights = safetensors.numpy.load_file(source / "model.safetensors")
    given.output.mkdir(parents=True, exist_ok=True)
    for part, make in (("encoder", encoder_model), ("decoder", decoder_model)):
        model = make(Network(weights, config[f"{part}_attention_heads"], config["d_model"]), config)
        onnx.helper.set_model_props(model, metadata(config, tokens, generation))
        onnx.save(model, given.output / f"{part}.onnx")
    (given.output / "tokens.txt").write_text(token_lines(tokens))


if __name__ == "__main__":
    main()
