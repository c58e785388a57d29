#include "dialogue/deal.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <numeric>

#include "badline/random.hpp"
#include "dialogue/timing.hpp"

namespace badline::detail {
namespace {

/// All utterances are shuffled, and each speaker's form a deck in that order. The speakers whose
/// top cards come first make the next conversation, so all decks run out at about the same time.
class Dealer {
 public:
  Dealer(std::span<const Utterance> utterances, const DialogueOptions& options, std::uint64_t seed)
      : utterances_(utterances), options_(options), random_(seed), order_(utterances.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    for (std::size_t i = order_.size(); i > 1; --i)
      std::swap(order_[i - 1], order_[random_.below(i)]);
    for (Card card = 0; card < order_.size(); ++card) deck_of(card).push_back(card);
    for (auto& [speaker, deck] : decks_) waiting_[deck.front()] = &deck;
  }

  std::vector<Script> deal(double shortest_s) {
    std::vector<Script> scripts;
    while (std::ssize(waiting_) >= options_.speakers) {
      std::vector<Deck*> cast;
      while (std::ssize(cast) < options_.speakers) {
        cast.push_back(waiting_.extract(waiting_.begin()).mapped());
      }
      Script script{.timing_seed = random_.bits()};
      const std::vector<Card> hand = best_hand(cast, shortest_s, script.timing_seed);
      if (hand.empty()) cast[0]->pop_front();  // It stays unused.
      for (const Card card : hand) {
        deck_of(card).erase(std::ranges::find(deck_of(card), card));
        script.utterances.push_back(order_[card]);
      }
      if (!hand.empty()) scripts.push_back(std::move(script));
      for (Deck* deck : cast) {
        if (!deck->empty()) waiting_[deck->front()] = deck;
      }
    }
    return scripts;
  }

 private:
  using Card = std::size_t;  ///< A place in the shuffled order.
  using Deck = std::deque<Card>;

  Deck& deck_of(Card card) { return decks_[utterances_[order_[card]].clip->speaker]; }
  double length_s(Card card) const { return utterances_[order_[card]].speech_s; }

  /// Of several tries, the one nearest the duration. Empty if none will do.
  std::vector<Card> best_hand(std::span<Deck* const> cast, double shortest_s,
                              std::uint64_t timing_seed) {
    constexpr int tries = 24;
    const double target_s = options_.duration_s;
    std::vector<Card> best;
    double least_miss_s = target_s;
    for (int i = 0; i < tries && least_miss_s > 0.03 * target_s; ++i) {
      std::vector<Card> hand = draw_hand(cast);
      if (hand.size() < cast.size()) continue;
      std::vector<double> lengths_s;
      lengths_s.reserve(hand.size());
      for (const Card card : hand) lengths_s.push_back(length_s(card));
      const auto starts_s = time_turns(lengths_s, options_, timing_seed);
      if (!starts_s) continue;
      const double duration_s = starts_s->back() + lengths_s.back();
      if (duration_s < shortest_s || duration_s > 1.2 * target_s) continue;
      if (std::abs(duration_s - target_s) >= least_miss_s) continue;
      least_miss_s = std::abs(duration_s - target_s);
      best = std::move(hand);
    }
    return best;
  }

  /// Opens with the first speaker's top card. Everyone speaks once, and then anyone but the last.
  std::vector<Card> draw_hand(std::span<Deck* const> cast) {
    std::vector<Card> hand = {cast[0]->front()};
    double speech_s = length_s(hand[0]);
    for (std::size_t speaker = 0;;) {
      const bool all_have_spoken = hand.size() >= cast.size();
      if (all_have_spoken &&
          expected_duration_s(speech_s, hand.size(), options_) >= options_.duration_s) {
        return hand;
      }
      speaker =
          (speaker + 1 + (all_have_spoken ? random_.below(cast.size() - 1) : 0)) % cast.size();
      // Looking a little way into the deck is enough, and keeps a large corpus quick.
      constexpr std::size_t choices = 16;
      const double longest_s = (all_have_spoken ? 1.05 : 1.2) * options_.duration_s;
      std::vector<Card> fitting;
      const Deck& deck = *cast[speaker];
      for (std::size_t i = 0; i < std::min(deck.size(), hand.size() + choices); ++i) {
        if (expected_duration_s(speech_s + length_s(deck[i]), hand.size() + 1, options_) <=
                longest_s &&
            std::ranges::find(hand, deck[i]) == hand.end()) {
          fitting.push_back(deck[i]);
        }
      }
      if (fitting.empty()) return hand;
      hand.push_back(fitting[random_.below(fitting.size())]);
      speech_s += length_s(hand.back());
    }
  }

  std::span<const Utterance> utterances_;
  const DialogueOptions& options_;
  Random random_;
  std::vector<std::size_t> order_;
  std::map<std::string_view, Deck> decks_;
  std::map<Card, Deck*> waiting_;  ///< By their top cards.
};

}  // namespace

std::vector<Script> deal_scripts(std::span<const Utterance> utterances,
                                 const DialogueOptions& options, double shortest_s,
                                 std::uint64_t seed) {
  return Dealer(utterances, options, seed).deal(shortest_s);
}

}  // namespace badline::detail
