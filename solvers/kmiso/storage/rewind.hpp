#pragma once

#include "kmiso/storage/history_file.hpp"
#include "kmiso/storage/run_folder.hpp"

namespace kmiso::detail {

/// Brings a folder back to a record, which is from `source`. What a run wrote after it moves to a
/// new `superseded` folder, and the history is returned ready for the next row.
HistoryFile rewind_folder(const RunFolder& folder, const RunRecord& record,
                          const std::filesystem::path& source);

}  // namespace kmiso::detail
