// Decoders for the encodings of iconvlist(). Only R's thread calls R's iconv.
#pragma once

#include <functional>
#include <string>

#include "core/errands.h"
#include "core/io/chunks.h"

namespace cuiselect {

// Only R's thread may use or destroy it.
io::Decoder new_decoder(const std::string& encoding);

// Makes decoders for workers, which have R's thread convert as one of the job's `errands`.
std::function<io::Decoder()> decoders_for_workers(const std::string& encoding, Errands& errands);

}  // namespace cuiselect
