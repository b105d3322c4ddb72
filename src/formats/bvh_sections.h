#pragma once

#include "formats/bvh.h"
#include "formats/number_text.h"
#include "formats/text_scanner.h"

/// The parts of parse_bvh.
namespace marrow::bvh {

[[noreturn]] void fail_at(const TextScanner& scanner, Parts message,
                          const char* code = "bvh-malformed");

/// A word for a message, or "the end of the file".
std::string describe(std::string_view word);

/// Skips blank lines and comment lines, and says whether anything follows.
bool skip_comments(TextScanner& scanner);

/// Reads from after HIERARCHY to after MOTION.
void read_hierarchy(TextScanner& scanner, BvhFile& file);

/// Reads the table that follows the frame time.
void read_rows(TextScanner& scanner, BvhFile& file, size_t declared_frames, bool repair);

/// Reads a row as nearly all are written: plain numbers on one line, as many as `row` holds.
/// On anything else it returns false and leaves the scanner where it was.
bool read_plain_row(TextScanner& scanner, std::span<double> row);

/// Replaces each NaN in the table by blending the nearest sound values of its column.
void fill_gaps(BvhFile& file);

}  // namespace marrow::bvh
