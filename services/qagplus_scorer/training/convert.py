"""The process that `conversion` starts: saves the model NAME into FOLDER, or prints why it cannot."""

import sys
from pathlib import Path

import transformers
from safetensors.torch import save_file


def convert(name: str, folder: Path) -> None:
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    # Given no vocabulary file, transformers makes a tokenizer of control tokens alone.
    if len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise ValueError("it has no tokenizer files")
    model, report = transformers.AutoModelForMultipleChoice.from_pretrained(
        name, ignore_mismatched_sizes=True, output_loading_info=True
    )
    random = {*report["missing_keys"], *(key for key, *_ in report["mismatched_keys"])}
    model.config.save_pretrained(folder)
    tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
    own = {key: value.contiguous() for key, value in model.state_dict().items() if key not in random}
    save_file(own, folder / "model.safetensors", {"format": "pt"})


if __name__ == "__main__":
    try:
        convert(sys.argv[1], Path(sys.argv[2]))
    except Exception as error:
        print(error)
        sys.exit(1)
