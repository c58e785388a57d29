#pragma once

#include <stdexcept>

namespace badline {

/// Base of everything that badline throws. The message names the cause and what is allowed.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A bad recipe, manifest, trace, option or argument. The command exits with status 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// Audio that cannot be read or processed. In a run it fails one clip, and the others go on.
class AudioError : public Error {
 public:
  using Error::Error;
};

/// A read or a write that the system refused, such as on a full disk. The command exits with 1.
class IoError : public Error {
 public:
  using Error::Error;
};

/// The caller's progress callback asked for the work to stop.
class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

}  // namespace badline
