// The field files of MISO's format. All ranks call these together; faults throw RunError on all.
#pragma once

#include "kmiso/core/field_transfer.hpp"
#include "kmiso/core/site.hpp"
#include "kmiso/storage/miso_folder.hpp"

namespace kmiso::detail {

/// Reads a state's interior from an output, whatever its rank layout, precision and byte order.
template <class Real>
void read_miso_fields(const MisoFolder& folder, std::int64_t number, const Site& site,
                      const FieldTransfer<Real>& transfer, const Field<Real>& state);

/// Writes a state, with its outer ghost cells, as the one block of an output.
template <class Real>
void write_miso_fields(const MisoFolder& folder, std::int64_t number, const Site& site,
                       const FieldTransfer<Real>& transfer, const Field<Real>& state);

}  // namespace kmiso::detail
