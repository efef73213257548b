#pragma once

#include "kmiso/storage/history_file.hpp"
#include "kmiso/storage/run_folder.hpp"

namespace kmiso::detail {

struct Rewound {
  HistoryFile history;          ///< Ready for the next row.
  std::filesystem::path attic;  ///< Where later files have gone; empty if there were none.
};

/// Brings a folder back to a record, which is from `source`.
Rewound rewind_folder(const RunFolder& folder, const RunRecord& record,
                      const std::filesystem::path& source);

}  // namespace kmiso::detail
