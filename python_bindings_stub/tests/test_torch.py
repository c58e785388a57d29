import pickle

import numpy as np
import pytest
from conftest import RATE, read_rows

import badline

torch = pytest.importorskip("torch")
from torch.utils.data import DataLoader, DistributedSampler

from badline.torch import AugmentedDataset, Loader, ManifestDataset, Sampler, collate


def own_items(manifest):
    return [
        {
            "wave": torch.from_numpy(badline.load(manifest.parent / row["audio_filepath"])[0]),
            "key": row["audio_filepath"].removesuffix(".flac"),
            "text": row["text"],
        }
        for row in read_rows(manifest)
    ]


@pytest.fixture(params=["manifest", "own"])
def dataset(request, manifest, graph):
    if request.param == "manifest":
        return ManifestDataset(manifest, graph)
    return AugmentedDataset(own_items(manifest), graph, audio="wave", id="key", sample_rate=RATE)


def check_epoch(batches, check_batch, epoch):
    batches = list(batches)
    assert len({id for batch in batches for id in batch["id"]}) == 23
    for batch in batches:
        assert isinstance(batch["audio"], torch.Tensor)
        check_batch(batch, epoch)


@pytest.mark.parametrize(("workers", "persistent"), [(0, False), (1, False), (2, True)])
def test_any_number_of_workers_gives_each_epoch_its_clips(
    dataset, check_batch, workers, persistent
):
    loader = DataLoader(
        dataset, 5, True, collate_fn=collate, num_workers=workers, persistent_workers=persistent
    )
    for epoch in (0, 7):
        dataset.set_epoch(epoch)
        check_epoch(loader, check_batch, epoch)


def test_the_epoch_reaches_spawned_persistent_workers(manifest, graph, check_batch):
    dataset = ManifestDataset(manifest, graph)
    options = {"num_workers": 1, "persistent_workers": True, "multiprocessing_context": "spawn"}
    loader = DataLoader(dataset, 5, collate_fn=collate, **options)
    for epoch in (1, 2):
        dataset.set_epoch(epoch)
        check_epoch(loader, check_batch, epoch)


@pytest.mark.parametrize("world_size", [1, 2, 3])
def test_any_number_of_ranks_gives_the_same_clips(dataset, check_batch, world_size):
    batches = []
    for rank in range(world_size):
        sampler = Sampler(dataset, world_size, rank)
        sampler.set_epoch(4)
        theirs = DistributedSampler(dataset, world_size, rank, seed=5)
        theirs.set_epoch(4)
        own = list(DataLoader(dataset, 4, sampler=sampler, collate_fn=collate))
        assert [id for batch in own for id in batch["id"]] == [f"clip-{i:02}" for i in theirs]
        batches += own
    check_epoch(batches, check_batch, 4)


@pytest.mark.parametrize("batch_size", [None, 5])
def test_the_sampler_moves_on_by_itself(manifest, graph, batch_size):
    dataset = ManifestDataset(manifest, graph)
    loader = DataLoader(
        dataset,
        batch_size,
        sampler=Sampler(dataset),
        collate_fn=batch_size and collate,
        num_workers=2,
        persistent_workers=True,
    )
    assert [{batch["epoch"] for batch in loader} for _ in range(3)] == [{0}, {1}, {2}]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"batch_size": None},
        {"num_workers": 1},
        {"num_workers": 1, "multiprocessing_context": "spawn"},
    ],
    ids=str,
)
def test_a_first_batch_needs_an_epoch_and_a_look_does_not(manifest, graph, options):
    dataset = ManifestDataset(manifest, graph)
    assert [dataset[index]["epoch"] for index in (0, 1, 0, 0, 2, 0)] == [0] * 6
    with pytest.raises(badline.UsageError, match=r"no epoch was set.*call set_epoch\(epoch\)"):
        next(iter(DataLoader(dataset, collate_fn=list, **options)))


def test_a_plain_loop_cannot_repeat_epoch_0_by_accident(dataset):
    assert len(list(dataset)) == 23
    with pytest.raises(badline.UsageError, match="no epoch was set"):
        list(dataset)


def test_a_sampler_s_settings_take_effect_or_raise(dataset):
    sampler = Sampler(dataset)
    sampler.shuffle = False
    assert list(sampler) == list(range(23))
    for name in "rank", "num_replicas", "epoch", "dataset":
        with pytest.raises(AttributeError):
            setattr(sampler, name, 1)


@pytest.mark.filterwarnings("ignore")
def test_lightning_s_validation_moves_no_epoch(manifest, graph):
    lightning = pytest.importorskip("lightning")
    epochs = []

    class Model(lightning.LightningModule):
        def training_step(self, batch, index):
            epochs.append(batch["epoch"])

        def validation_step(self, batch, index, dataloader_idx):
            epochs.append(batch["epoch"])

        def configure_optimizers(self):
            return None

    dataset = ManifestDataset(manifest, graph)
    dataset.set_epoch(5)
    training, native = (Loader(manifest, graph, batch_size=23) for _ in range(2))
    validation = [native, DataLoader(dataset, 23, sampler=Sampler(dataset), collate_fn=collate)]
    trainer = lightning.Trainer(accelerator="cpu", max_epochs=2, barebones=True)
    trainer.fit(Model(), training, validation)
    assert epochs == [0, 0, 5, 1, 0, 5]


def test_accelerate_s_count_does_not_undo_the_epoch_that_was_set(dataset):
    accelerate = pytest.importorskip("accelerate.data_loader")
    loader = accelerate.prepare_data_loader(DataLoader(dataset, 23, collate_fn=collate))
    dataset.set_epoch(5)
    assert [batch["epoch"] for _ in range(2) for batch in loader] == [5, 6]


@pytest.mark.filterwarnings("error")
def test_a_fixed_epoch_is_no_accident_and_survives_pickling(manifest, graph, check_batch):
    pickled = pickle.dumps(ManifestDataset(manifest, graph, epoch=3))
    assert len(pickled) < 2500
    dataset = pickle.loads(pickled)
    loader = DataLoader(dataset, 23, sampler=Sampler(dataset), collate_fn=collate)
    loader.sampler.set_epoch(8)
    for _ in range(2):
        check_epoch(loader, check_batch, 3)


def test_tuples_need_a_reader_and_their_words_follow_the_speed():
    faster = badline.Graph({"steps": [{"type": "speed", "factor": 2}]})
    items = [(np.zeros(8000, np.int16), [{"start": 0.5, "end": 1.0}])]
    with pytest.raises(badline.UsageError, match="an item is a tuple; pass read="):
        AugmentedDataset(items, faster)[0]
    for item, advice in (
        ({"audio": 0}, "no 'id'; pass id="),
        ({"audio": 0, "id": 1}, "sample_rate="),
    ):
        with pytest.raises(badline.UsageError, match=advice):
            AugmentedDataset([item], faster)[0]

    def read(item):
        return {"audio": item[0], "sampling_rate": 8000, "id": 7, "words": item[1]}

    item = AugmentedDataset(items, faster, read=read)[0]
    assert item["words"] == [{"start": 0.25, "end": 0.5}]
    assert (item["id"], item["sampling_rate"], len(item["audio"])) == ("7", RATE, 8000)


def test_times_follow_wherever_a_written_manifest_would_move_them():
    faster = badline.Graph({"steps": [{"type": "speed", "factor": 2}]})
    picture = [{"image": object()}]
    labels = {"aligned": {"words": [{"word": "2"}, {"start_s": 0.5, "duration_s": 0.5}]}}
    items = [{"audio": np.zeros(8000, np.int16), "id": 1, "shown": picture, **labels}]
    item = AugmentedDataset(items, faster, sample_rate=8000)[0]
    assert item["aligned"] == {"words": [{"word": "2"}, {"start_s": 0.25, "duration_s": 0.25}]}
    assert item["shown"] is picture


def test_the_native_loader_gives_tensors_for_its_rank(manifest, graph, check_batch, monkeypatch):
    monkeypatch.setenv("WORLD_SIZE", "2")
    batches = []
    for rank in "01":
        monkeypatch.setenv("RANK", rank)
        batches += Loader(manifest, graph, batch_size=4)
    assert len(batches) == 6
    check_epoch(batches, check_batch, 0)


def test_the_example_runs(run_example, manifest, noise):
    assert "epoch 1" in run_example("torch_dataset.py", manifest, noise)
