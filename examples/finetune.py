"""Fine-tunes Whisper or wav2vec2 on degraded audio, and prints the phone table before and after.

python finetune.py openai/whisper-tiny train.jsonl test.jsonl --noise musan/noise --language en
"""

import argparse

import transformers

import badline
from badline.huggingface import Collator, EpochCallback
from badline.torch import ManifestDataset

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("model", help="a name on the Hugging Face hub, or a folder")
parser.add_argument("train", help="a manifest, with text spelled as the model writes it")
parser.add_argument("test", help="a manifest of other speakers")
parser.add_argument("--recipe", default="call-train")
parser.add_argument("--noise", help="a folder of noise, if the recipe needs one")
parser.add_argument("--language", default="en")
parser.add_argument("--steps", type=int, default=1000)
parser.add_argument("--batch-size", type=int, default=16)
parser.add_argument("--learning-rate", type=float, default=1e-5)
parser.add_argument("--workers", type=int, default=4)
parser.add_argument("--output", default="finetuned")


def main() -> None:
    given = parser.parse_args()
    # The recognizer loads the model, and shares it with the Trainer.
    recognizer = badline.TransformersRecognizer(given.model, language=given.language)
    model, processor = recognizer.model, recognizer.processor
    if not model.config.is_encoder_decoder:
        model.freeze_feature_encoder()
    elif model.generation_config.is_multilingual:
        processor.tokenizer.set_prefix_tokens(language=given.language, task="transcribe")

    graph = badline.Graph(given.recipe, noise=given.noise, speech=given.train)
    trainer = transformers.Trainer(
        model,
        transformers.TrainingArguments(
            given.output,
            max_steps=given.steps,
            warmup_steps=given.steps // 10,
            learning_rate=given.learning_rate,
            per_device_train_batch_size=given.batch_size,
            dataloader_num_workers=given.workers,
        ),
        train_dataset=ManifestDataset(given.train, graph),
        data_collator=Collator(graph, processor),
        processing_class=processor,
        callbacks=[EpochCallback()],
    )

    def print_table(title: str) -> None:
        if trainer.is_world_process_zero():
            report = badline.evaluate(given.test, recognizer, language=given.language)
            print(f"{title}\n{report}\n")

    print_table("Before")
    print(f"Mean training loss: {trainer.train().training_loss:.3f}")
    trainer.save_model()
    print_table("After")


if __name__ == "__main__":
    main()
