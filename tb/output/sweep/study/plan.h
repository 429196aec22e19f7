#pragma once

#include "tb/output/sweep/study/study.h"

namespace nandscope::tb {

using CellList = std::vector<std::size_t>;

/// Every point of a study, checked. A *cell* is a choice of one value on each axis, and a *point* is a cell
/// with one of the seeds. Both are numbered with the last axis changing fastest, and the seed faster still.
/// A cell's values on the axes that are conditions are its *load*, and those on the others its *design*.
class Plan {
 public:
  static constexpr std::size_t most_points = 100'000;

  /// Throws an InputError that names a point which could not run.
  explicit Plan(Study study, const ftl::Policies& policies = {});

  const Study& study() const { return study_; }
  std::size_t points() const { return ids_.size(); }
  std::size_t cells() const { return points() / study_.seeds; }
  std::size_t cell_of(std::size_t point) const { return point / study_.seeds; }
  std::size_t seed_of(std::size_t point) const { return point % study_.seeds; }
  std::size_t point_at(std::size_t cell, std::size_t seed) const { return cell * study_.seeds + seed; }

  /// Which of the axis's values the cell has.
  std::size_t position(std::size_t cell, std::size_t axis) const {
    return cell / strides_[axis] % study_.axes[axis].values.size();
  }
  const AxisValue& value(std::size_t cell, std::size_t axis) const {
    return study_.axes[axis].values[position(cell, axis)];
  }
  /// The cell that differs from this one only in having that position on the axis.
  std::size_t moved(std::size_t cell, std::size_t axis, std::size_t to) const {
    return cell - position(cell, axis) * strides_[axis] + to * strides_[axis];
  }
  /// The axes that label a point: all but a nameless workload.
  std::vector<std::size_t> named_axes() const;
  std::vector<std::size_t> design_axes() const;

  /// The cells of each design, in the order of their loads; and those of each load, in that of their designs.
  std::vector<CellList> designs() const { return grouped_by(false); }
  std::vector<CellList> loads() const { return grouped_by(true); }
  /// Whether one of the cell's conditions has that name. Every cell is under "".
  bool is_under(std::size_t cell, const std::string& load) const;

  Config config(std::size_t point) const;
  /// A digest of all that decides the point's result: its keys, its traces' bytes and this program's.
  const std::string& id(std::size_t point) const { return ids_[point]; }
  /// "bus.rate=400, drive.dies=2"
  std::string label_on(const std::vector<std::size_t>& axes, std::size_t cell) const;
  /// "oltp, timing=onfi", or empty.
  std::string load_name(std::size_t cell) const;
  /// "bus.rate=400, seed 2"
  std::string label(std::size_t point) const;

 private:
  std::vector<CellList> grouped_by(bool conditions) const;

  Study study_;
  Config base_;
  std::vector<std::size_t> strides_;
  std::vector<std::string> ids_;
};

/// This program's own file.
inline constexpr const char* this_program = "/proc/self/exe";

}  // namespace nandscope::tb
