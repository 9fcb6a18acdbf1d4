# /// script
# requires-python = ">=3.11"
# dependencies = [
#     "gguf==0.19.0",
#     "huggingface-hub==2.9.0",
#     "ml-dtypes==0.7.0",
#     "numpy==2.4.6",
#     "safetensors==0.8.0",
#     "tenacity==9.1.2",
# ]
# ///
"""Serve SmolLM3-3B through Ollama, with tool calls, for trying Posy without a key.

The first run downloads the model and converts it to 8 bits. All of that is kept in .cache/local-model.
"""

import argparse
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  # Teaches NumPy the bfloat16 that the weights are stored in.
import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tenacity import Retrying, stop_after_delay, wait_fixed

MODEL = "HuggingFaceTB/SmolLM3-3B"
NAME = "smollm3"
CACHE = Path(__file__).resolve().parent.parent / ".cache" / "local-model"
TEMPLATE = Path(__file__).with_suffix(".tmpl")
CONTEXT_WINDOW = 8192
ARCHITECTURE = gguf.MODEL_ARCH.SMOLLM3
QUANTISATION = gguf.GGMLQuantizationType.Q8_0


def download(file: str) -> Path:
    try:
        return Path(hf_hub_download(MODEL, file, cache_dir=CACHE / "hub"))
    except OSError as error:
        sys.exit(f"Cannot download {file} of {MODEL}: {error}")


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
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)


def describe_tokenizer(writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any]) -> None:
    added = {token["content"]: token for token in tokenizer["added_tokens"]}
    ids: dict[str, int] = tokenizer["model"]["vocab"] | {text: token["id"] for text, token in added.items()}
    tokens = sorted(ids, key=ids.__getitem__)
    types = {
        text: gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED
        for text, token in added.items()
    }
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smaug-bpe")
    writer.add_token_list(tokens)
    writer.add_token_types([types.get(token, gguf.TokenType.NORMAL) for token in tokens])
    writer.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def pair_rotary_rows(weights: NDArray[Any], heads: int) -> NDArray[Any]:
    """Transformers rotates row i of a head with row i + half, and GGUF's runners rotate neighbours."""
    rows = np.arange(len(weights)).reshape(heads, 2, -1)
    return weights[rows.transpose(0, 2, 1).ravel()]


def read_tensors() -> Iterator[tuple[str, NDArray[Any]]]:
    files = json.loads(download("model.safetensors.index.json").read_bytes())["weight_map"].values()
    for file in sorted(set(files)):
        yield from load_file(download(file)).items()


def convert(target: Path) -> None:
    config = json.loads(download("config.json").read_bytes())
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[ARCHITECTURE])
    writer.add_name(MODEL)
    describe_network(writer, config)
    describe_tokenizer(writer, config, json.loads(download("tokenizer.json").read_bytes()))

    names = gguf.get_tensor_name_map(ARCHITECTURE, config["num_hidden_layers"])
    rotary_heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for source, stored in read_tensors():
        name = names.get_name(source, try_suffixes=[".weight"])
        if name is None:
            sys.exit(f"{MODEL} has a tensor that GGUF has no name for: {source}")
        weights = stored.astype(np.float32)
        if heads := rotary_heads.get(source.split(".")[-2]):
            weights = pair_rotary_rows(weights, heads)
        if weights.ndim == 1:
            writer.add_tensor(name, weights)
        else:
            writer.add_tensor(name, gguf.quantize(weights, QUANTISATION), raw_dtype=QUANTISATION)

    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def prepare() -> Path:
    """The converted model. It appears whole or not at all, so an interrupted run leaves nothing to trip over."""
    target = CACHE / f"{NAME}.gguf"
    if not target.exists():
        print(f"Preparing {target}", file=sys.stderr)
        CACHE.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=CACHE) as scratch:
            convert(Path(scratch, target.name))
            Path(scratch, target.name).replace(target)
    return target


def serve(weights: Path, port: int, threads: int) -> None:
    recipe = CACHE / "Modelfile"
    # A model this small keeps to the format of a call only when it does not improvise, and may never stop.
    parameters = {"top_k": 1, "repeat_penalty": 1, "num_predict": 400, "num_ctx": CONTEXT_WINDOW, "num_thread": threads}
    recipe.write_text(
        f'FROM ./{weights.name}\nTEMPLATE """{TEMPLATE.read_text()}"""\n'
        + "".join(f"PARAMETER {name} {value}\n" for name, value in parameters.items())
    )
    environment = os.environ | {
        # Ollama keeps its models and keys under HOME, and the user's own are to be left alone.
        "HOME": str(CACHE),
        "OLLAMA_MODELS": str(CACHE / "ollama"),
        "OLLAMA_HOST": f"127.0.0.1:{port}",
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_KEEP_ALIVE": "-1",
    }
    # With the port taken, the model would be added to someone else's server.
    socket.create_server(("127.0.0.1", port)).close()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with subprocess.Popen(["ollama", "serve"], env=environment, stdout=sys.stderr) as server:
        try:
            patiently = Retrying(stop=stop_after_delay(30), wait=wait_fixed(0.2), reraise=True)
            patiently(socket.create_connection, ("127.0.0.1", port)).close()
            subprocess.run(["ollama", "create", NAME, "--file", recipe], env=environment, check=True)
            print(
                f"posy --base-url http://127.0.0.1:{port}/v1 --model {NAME} --context-window {CONTEXT_WINDOW}",
                flush=True,
            )
            server.wait()
        except KeyboardInterrupt:
            pass
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8080)
    parser.add_argument("--threads", type=int, default=0, help="by default, one for each core")
    options = parser.parse_args()
    if shutil.which("ollama") is None:
        sys.exit("ollama is not on PATH. Install it, for example from conda-forge or Homebrew.")
    serve(prepare(), options.port, options.threads)


if __name__ == "__main__":
    main()
