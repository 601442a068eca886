"""A real model for tests: SmolLM2-135M-Instruct behind `llama-server`, on loopback.

It proves the protocol, and says nothing about play. `python -m tests.tiny_model` serves it.
"""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest
from filelock import FileLock
from motalab.agents import Endpoint
from platformdirs import user_cache_path

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
MODEL = "smollm2"
CONTEXT = 8192
START_SECONDS = 120

needs_real_model = pytest.mark.skipif(
    not os.environ.get("MOTA_REAL_MODEL"), reason="set MOTA_REAL_MODEL=1 to run a real model"
)


def model_file():
    """The model as GGUF in the user's cache; downloaded and converted on first use."""
    path = user_cache_path("motalab", ensure_exists=True) / f"{MODEL}.gguf"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            from huggingface_hub import snapshot_download

            wanted = ["config.json", "tokenizer*.json", "model.safetensors"]
            source = Path(snapshot_download(REPOSITORY, allow_patterns=wanted))
            convert(source, path.with_suffix(".part"))
            path.with_suffix(".part").rename(path)
    return path


def convert(source, target):
    """Write a Llama-shaped model with bfloat16 weights and a BPE vocabulary as 8-bit GGUF."""
    import gguf

    config = json.loads((source / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    _add_vocabulary(writer, source, config)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    packed = gguf.GGMLQuantizationType.Q8_0
    for name, weights in _weights(source, config):
        renamed = names.get_name(name, try_suffixes=(".weight",))
        if weights.ndim == 1:
            writer.add_tensor(renamed, weights)
        else:
            writer.add_tensor(renamed, gguf.quantize(weights, packed), raw_dtype=packed)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_vocabulary(writer, source, config):
    from gguf import SpecialVocab, TokenType

    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    numbers = tokenizer["model"]["vocab"]
    tokens = sorted(numbers, key=numbers.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_vocab_size(config["vocab_size"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [TokenType.CONTROL if t in special else TokenType.NORMAL for t in tokens]
    )
    SpecialVocab(source, load_merges=True).add_to_gguf(writer, quiet=True)


def _weights(source, config):
    import numpy as np
    from safetensors import deserialize

    head = config["hidden_size"] // config["num_attention_heads"]
    for name, tensor in deserialize((source / "model.safetensors").read_bytes()):
        # A bfloat16 is the upper half of a float32.
        widened = np.frombuffer(tensor["data"], "<u2").astype(np.uint32) << 16
        weights = widened.view(np.float32).reshape(tensor["shape"])
        if "q_proj" in name or "k_proj" in name:
            # The rotary embedding pairs a head's two halves here, and neighbouring rows in GGUF.
            halves = weights.reshape(-1, 2, head // 2, weights.shape[1])
            weights = halves.swapaxes(1, 2).reshape(weights.shape)
        yield name, weights


@contextmanager
def llama_server():
    """The endpoint of a server with one thread, which stops at the end of the block."""
    if not (program := shutil.which("llama-server")):
        raise RuntimeError("llama-server is not on PATH: install llama.cpp (see docs/models.md)")
    model = model_file()
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    flags = f"--host 127.0.0.1 --port {port} --alias {MODEL} -c {CONTEXT} -t 1 -np 1"
    log = model.with_suffix(".log")
    with log.open("wb") as out:
        server = subprocess.Popen([program, "-m", model, *flags.split()], stdout=out, stderr=out)
    try:
        _wait_until_ready(server, f"http://127.0.0.1:{port}/health", log)
        yield Endpoint(f"http://127.0.0.1:{port}/v1")
    finally:
        server.kill()
        server.wait()


def _wait_until_ready(server, health, log):
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if httpx.get(health, trust_env=False).is_success:
                return
        time.sleep(0.2)
    raise RuntimeError(f"llama-server did not start: see {log}")


if __name__ == "__main__":
    with suppress(KeyboardInterrupt), llama_server() as endpoint:
        print(f"export OPENAI_BASE_URL={endpoint.url}  # the player is llm:{MODEL}", flush=True)
        while True:
            time.sleep(60)
