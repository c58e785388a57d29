// badline turns clean speech into what a recognizer hears on a bad line, the same way every time.
//
// A Graph is immutable, so any number of threads may share one. What it gives a clip depends on the
// recipe, the seed, the banks, and the clip's id, epoch and samples, and on nothing else.
//
// clang-format off
//   const badline::Graph graph("call-train", {.noise = "musan/noise", .speech = "train.jsonl"});
//   const badline::Audio clip = badline::load("clip.flac");
//   const badline::Output out = graph(clip.samples, clip.sample_rate, {.id = "clip-17"});
//   badline::save("degraded.wav", out.audio, out.sample_rate);
// clang-format on
#pragma once

#include "badline/audio.hpp"
#include "badline/augment.hpp"
#include "badline/bank.hpp"
#include "badline/corpus_tools.hpp"
#include "badline/dialogue.hpp"
#include "badline/error.hpp"
#include "badline/evaluate.hpp"
#include "badline/fit.hpp"
#include "badline/graph.hpp"
#include "badline/loader.hpp"
#include "badline/log_mel.hpp"
#include "badline/manifest.hpp"
#include "badline/normalize.hpp"
#include "badline/pairs.hpp"
#include "badline/pauses.hpp"
#include "badline/preview.hpp"
#include "badline/profile.hpp"
#include "badline/recipe.hpp"
#include "badline/recognizer.hpp"
#include "badline/report.hpp"
#include "badline/score.hpp"
#include "badline/spec_augment.hpp"
#include "badline/statistics.hpp"
#include "badline/step.hpp"
#include "badline/steps.hpp"
#include "badline/trace.hpp"
#include "badline/transcripts.hpp"
#include "badline/version.hpp"
#include "badline/write_manifest.hpp"
