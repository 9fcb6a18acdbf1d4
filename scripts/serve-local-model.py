# /// script
# requires-python = ">=3.11"
# dependencies = [
#     "gguf==0.19.0",
#     "huggingface-hub==2.9.0",
#     "ml-dtypes==0.7.0",
#     "numpy==2.4.6",
#     "safetensors==0.8.0",
# ]
# ///
"""Serve a SmolLM2 model through llama.cpp, with OpenAI tool calls, for trying Posy without a key.

The first run downloads the model, converts it and quantises it. All of that is kept in .cache/local-model.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NoReturn

import gguf
import ml_dtypes  # noqa: F401  # Teaches NumPy the bfloat16 that the weights are stored in.
import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import load_file

MODELS = [f"HuggingFaceTB/SmolLM2-{size}-Instruct" for size in ("1.7B", "360M", "135M")]
CACHE = Path(__file__).resolve().parent.parent / ".cache" / "local-model"
TEMPLATE = Path(__file__).with_suffix(".jinja")
CONTEXT_WINDOW = 8192


def find_program(name: str) -> str:
    program = shutil.which(name)
    if program is None:
        sys.exit(f"{name} is not on PATH. Install llama.cpp, for example from conda-forge or Homebrew.")
    return program


def download(model: str, file: str) -> Path:
    try:
        return Path(hf_hub_download(model, file, cache_dir=CACHE / "hub"))
    except OSError as error:
        sys.exit(f"Cannot download {file} of {model}: {error}")


def describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def describe_tokenizer(writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any]) -> None:
    ids: dict[str, int] = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.__getitem__)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def pair_rotary_rows(weights: NDArray[Any], heads: int) -> NDArray[Any]:
    """Transformers rotates row i of a head with row i + half, and llama.cpp rotates neighbours."""
    rows = np.arange(len(weights)).reshape(heads, 2, -1)
    return weights[rows.transpose(0, 2, 1).ravel()]


def convert(model: str, target: Path) -> None:
    config = json.loads(download(model, "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[gguf.MODEL_ARCH.LLAMA])
    writer.add_name(model)
    describe_network(writer, config)
    describe_tokenizer(writer, config, json.loads(download(model, "tokenizer.json").read_bytes()))

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotary_heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    tensors = load_file(download(model, "model.safetensors"))
    for source in sorted(tensors):
        weights = tensors.pop(source)
        name = names.get_name(source, try_suffixes=[".weight"])
        if name is None:
            sys.exit(f"{model} has a tensor that llama.cpp does not know: {source}")
        if heads := rotary_heads.get(source.split(".")[-2]):
            weights = pair_rotary_rows(weights, heads)
        writer.add_tensor(name, weights.astype(np.float32 if weights.ndim == 1 else np.float16))

    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def prepare(model: str, quantisation: str) -> Path:
    """The quantised model. It appears whole or not at all, so an interrupted run leaves nothing to trip over."""
    target = CACHE / f"{Path(model).name}-{quantisation}.gguf"
    if target.exists():
        return target
    quantize = find_program("llama-quantize")
    print(f"Preparing {target}", file=sys.stderr)
    CACHE.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=CACHE) as scratch:
        full, quantised = Path(scratch, "full.gguf"), Path(scratch, "quantised.gguf")
        convert(model, full)
        result = subprocess.run([quantize, full, quantised, quantisation], capture_output=True, check=False)
        if result.returncode != 0:
            sys.exit(f"llama-quantize failed:\n{result.stderr[-2000:].decode(errors='replace')}")
        quantised.replace(target)
    return target


def serve(server: str, weights: Path, name: str, port: int) -> NoReturn:
    """Becomes llama-server, so that ending this process ends the server."""
    print(
        f"posy --base-url http://127.0.0.1:{port}/v1 --model {name} --context-window {CONTEXT_WINDOW}",
        flush=True,
    )
    options = {
        "--model": weights,
        "--alias": name,
        "--host": "127.0.0.1",
        "--port": port,
        "--ctx-size": CONTEXT_WINDOW,
        "--chat-template-file": TEMPLATE,
        # A model this small keeps to the format of a call only when it does not improvise, and may never stop.
        "--temp": 0,
        "--n-predict": 1024,
    }
    os.execv(server, [server, "--jinja", *(str(word) for option in options.items() for word in option)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "model", nargs="?", default=MODELS[0], choices=MODELS, help="only 1.7B was trained to call tools"
    )
    parser.add_argument("--port", type=int, default=8080)
    parser.add_argument("--quantisation", default="Q4_K_M", choices=["Q4_0", "Q4_K_M", "Q8_0"])
    parser.add_argument("--prepare", action="store_true", help="print the path of the model's file, and serve nothing")
    arguments = parser.parse_args()
    if arguments.prepare:
        print(prepare(arguments.model, arguments.quantisation))
    else:
        server = find_program("llama-server")
        serve(server, prepare(arguments.model, arguments.quantisation), Path(arguments.model).name, arguments.port)


if __name__ == "__main__":
    main()
