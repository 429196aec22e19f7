#include "ftl/buffer/write_buffer.h"

#include <fmt/core.h>

#include <utility>

#include "ftl/buffer/keys_within.h"

namespace nandscope::ftl {

WriteBuffer::WriteBuffer(Context& context, PageStore& store, bool eager)
    : context_(context),
      store_(store),
      eager_(eager),
      by_entry_(context.units_per_entry),
      entry_bytes_(context.units_per_entry * context.unit_size),
      frames_(context.config.write_buffer / entry_bytes_),
      free_frames_(frames_) {}

void WriteBuffer::read(Job& job) {
  if (entries_.empty()) return store_.submit(job);
  // Only mapping units below a page come in runs, so each unit of one has an entry to itself.
  const auto length = [this](const Job& run) {
    std::uint32_t absent = 0;
    while (absent < run.units && !entries_.contains(run.lpn + absent)) ++absent;
    return std::max(absent, 1U);
  };
  context_.jobs.in_pieces(job, length,
                          [this](Job& piece) { piece.units > 1 ? store_.submit(piece) : read_unit(piece); });
}

void WriteBuffer::read_unit(Job& job) {
  const auto [number, index] = by_entry_.divide(job.lpn);
  const auto found = entries_.find(number);
  if (found == entries_.end()) return store_.submit(job);
  Entry& entry = *found->second;
  if (!entry.written.covers(index * context_.unit_size + job.column, job.bytes)) {
    job.edit = entry.units[index].unsent;
    return store_.submit(job);
  }
  ++context_.counters.buffer_read_hits;
  job.tags[0] = entry.units[index].tag;
  job.since = context_.now;
  entry.waiting.push_back({&job, 0});
  answer(entry);
}

void WriteBuffer::write(Job& job, std::uint32_t in_run) {
  const Lpn lpn = job.lpn_of(in_run);
  const auto [column, bytes] = job.extent(in_run, context_.unit_size);
  const bool whole = bytes == context_.unit_size;
  const Edit edit = Edit::of_write(job.request, lpn, whole);
  const auto [number, index] = by_entry_.divide(lpn);
  Entry*& listed = entries_[number];
  if (!listed) {
    listed = &pool_.make();
    listed->number = number;
    listed->units.resize(context_.units_per_entry);
  }
  Entry& entry = *listed;
  Unit& unit = entry.units[index];
  if (!std::exchange(unit.known, true) && !whole) unit.tag = store_.peek(lpn);
  unit.tag = edit.applied_to(unit.tag);
  unit.unsent = unit.unsent.then(edit);
  entry.written.add(index * context_.unit_size + column, bytes);
  entry.frontier = job.frontier;
  // What the frame cannot hold has replaced other data, which has thus reached its end.
  const std::uint32_t kept = std::min(bytes, entry_bytes_ - entry.unsent_bytes);
  entry.unsent_bytes += kept;
  context_.counters.host_bytes += bytes - kept;

  if (entry.state == Entry::State::clean) {
    entry.state = Entry::State::without_frame;
    without_frame_.push_back(entry);
    entry.epoch = current_epoch();
    epochs_.back().units += context_.units_per_entry;
  } else {
    context_.counters.buffer_write_hits += &entry != newest_;
    if (entry.state == Entry::State::dirty) {
      remove(dirty_, entry);
      dirty_.push_back(entry);
    }
  }
  newest_ = &entry;
  job.since = context_.now;
  entry.waiting.push_back({&job, in_run});
  answer(entry);
}

void WriteBuffer::answer(Entry& entry) {
  if (entry.state == Entry::State::without_frame) return;
  for (const JobUnit waiter : entry.waiting) finish(waiter);
  entry.waiting.clear();
}

void WriteBuffer::finish(JobUnit waiter) const {
  Job& job = *waiter.job;
  const Time waited = context_.now - job.since;
  job.collection = static_cast<Time>(collection_share_ * static_cast<double>(waited));
  if (job.host) static_cast<HostJob&>(job).path.buffer = waited - job.collection;
  context_.jobs.finish(job, waiter.unit);
}

// Behind an earlier copy it could only wait, and each later write of the unit would take another frame.
bool WriteBuffer::goes_at_once(const Entry& entry) const {
  return eager_ && entry.state == Entry::State::dirty && entry.programs == 0 &&
         entry.written.covers(0, entry_bytes_);
}

void WriteBuffer::balance() {
  if (Entry* entry = std::exchange(newest_, nullptr); entry && goes_at_once(*entry)) send(*entry);
  for (; free_frames_ && !without_frame_.empty(); --free_frames_) {
    Entry& entry = pop_front(without_frame_);
    dirty_.push_back(entry);
    entry.state = Entry::State::dirty;
    answer(entry);
    if (entry.epoch != current_epoch() || goes_at_once(entry)) send(entry);
  }
  const auto wanted = [this] { return dirty_.size() + without_frame_.size(); };
  if (4 * wanted() <= 3 * frames_) return;
  while (2 * wanted() > frames_ && !dirty_.empty()) send(dirty_.front());
}

void WriteBuffer::send(Entry& entry) {
  remove(dirty_, entry);
  entry.state = Entry::State::clean;
  entry.programs += context_.units_per_entry;
  Lpn lpn{entry.number * context_.units_per_entry};
  std::uint32_t column = 0;
  for (Unit& unit : entry.units) {
    const bool whole = entry.written.covers(column, context_.unit_size);
    const Edit unsent = std::exchange(unit.unsent, {});
    const std::uint32_t host_bytes = std::min(entry.unsent_bytes, context_.unit_size);
    entry.unsent_bytes -= host_bytes;
    if (whole && extend_open_write(entry, host_bytes)) return;
    Job& job = context_.background_job(Task::write, lpn, this);
    job.buffered = true;
    job.frontier = entry.frontier;
    job.whole = whole;
    job.edit = whole ? Edit{0, unit.tag} : unsent;
    job.host_bytes = host_bytes;
    job.epoch = entry.epoch;
    job.since = context_.now;
    store_.submit(job);
    lpn = Lpn{lpn + 1};
    column += context_.unit_size;
  }
}

/// Frames that leave one after another make a run.
bool WriteBuffer::extend_open_write(const Entry& entry, std::uint32_t host_bytes) {
  Job* const open = store_.open_write();
  return open && open->lpn + open->units == entry.number && open->client == this &&
         open->frontier == entry.frontier && open->epoch == entry.epoch && open->host_bytes == host_bytes &&
         open->request == context_.newest_request && store_.extend(*open, entry.units[0].tag);
}

void WriteBuffer::on_done(const Job& job, std::uint32_t unit) {
  const auto listed = entries_.find(by_entry_.divide(job.lpn + unit).quotient);
  Entry& entry = *listed->second;
  collection_share_ =
      std::min(1.0, static_cast<double>(job.collection) / static_cast<double>(context_.now - job.since));
  free_frames_ += by_entry_.divide(--entry.programs).remainder == 0;
  if (goes_at_once(entry)) send(entry);
  forget_if_done(listed);
  leave_epoch(job.epoch, 1);
  balance();
}

void WriteBuffer::forget_if_done(Entries::iterator listed) {
  Entry& entry = *listed->second;
  if (entry.programs || entry.state != Entry::State::clean) return;
  entries_.erase(listed);
  pool_.free(entry);
}

void WriteBuffer::discard(Lpn first, Lpn end) {
  const std::uint32_t per_entry = context_.units_per_entry;
  for (const std::uint64_t number : keys_within(entries_, first / per_entry, end / per_entry))
    discard(entries_.find(number));
  balance();
}

void WriteBuffer::discard(Entries::iterator listed) {
  Entry& entry = *listed->second;
  const Entry::State state = std::exchange(entry.state, Entry::State::clean);
  if (state != Entry::State::clean) {
    remove(state == Entry::State::dirty ? dirty_ : without_frame_, entry);
    free_frames_ += state == Entry::State::dirty;
    answer(entry);
    leave_epoch(entry.epoch, context_.units_per_entry);
  }
  context_.counters.host_bytes += std::exchange(entry.unsent_bytes, 0);
  for (Unit& unit : entry.units) unit = {true, zeros_tag, {}};
  entry.written.add(0, entry_bytes_);
  forget_if_done(listed);
}

void WriteBuffer::flush(Job& job) {
  job.since = context_.now;
  epochs_.back().flush = &job;
  epochs_.emplace_back();
  while (!dirty_.empty()) send(dirty_.front());
  leave_epoch(current_epoch(), 0);
}

void WriteBuffer::leave_epoch(std::uint64_t epoch, std::uint32_t units) {
  epochs_[epoch - first_epoch_].units -= units;
  for (; epochs_.front().flush && epochs_.front().units == 0; epochs_.pop_front(), ++first_epoch_)
    finish({epochs_.front().flush, 0});
}

void WriteBuffer::describe_waits(std::vector<std::string>& lines) const {
  if (!full() && !flushing()) return;
  lines.push_back(fmt::format("{} writes and {} flushes wait for the write buffer's programs",
                              without_frame_.size(), epochs_.size() - 1));
}

}  // namespace nandscope::ftl
