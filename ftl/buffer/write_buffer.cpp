#include "ftl/buffer/write_buffer.h"

#include <fmt/core.h>

#include <utility>

#include "ftl/buffer/keys_within.h"

namespace nandscope::ftl {

WriteBuffer::WriteBuffer(Context& context, PageStore& store)
    : context_(context),
      store_(store),
      by_entry_(context.units_per_entry),
      entry_bytes_(context.units_per_entry * context.unit_size),
      frames_(context.config.write_buffer / entry_bytes_),
      free_frames_(frames_) {}

void WriteBuffer::read(Job& job) {
  const auto [number, index] = by_entry_.divide(job.lpn);
  const auto found = entries_.find(number);
  if (found == entries_.end()) return store_.submit(job);
  Entry& entry = *found->second;
  if (!entry.written.covers(index * context_.unit_size + job.column, job.bytes)) {
    job.edit = entry.units[index].unsent;
    return store_.submit(job);
  }
  ++context_.counters.buffer_read_hits;
  job.tag = entry.units[index].tag;
  job.since = context_.now;
  entry.waiting.push(job);
  answer(entry);
}

void WriteBuffer::write(Job& job) {
  const auto [number, index] = by_entry_.divide(job.lpn);
  Entry*& listed = entries_[number];
  if (!listed) {
    listed = &pool_.make();
    listed->number = number;
    listed->units.resize(context_.units_per_entry);
  }
  Entry& entry = *listed;
  Unit& unit = entry.units[index];
  if (!std::exchange(unit.known, true) && !job.whole) unit.tag = store_.peek(job.lpn);
  unit.tag = job.edit.applied_to(unit.tag);
  unit.unsent = unit.unsent.then(job.edit);
  entry.written.add(index * context_.unit_size + job.column, job.bytes);
  entry.stream = job.stream;
  // What the frame cannot hold has replaced other data, which has thus reached its end.
  const std::uint32_t kept = std::min(job.bytes, entry_bytes_ - entry.unsent_bytes);
  entry.unsent_bytes += kept;
  context_.counters.host_bytes += job.bytes - kept;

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
  entry.waiting.push(job);
  answer(entry);
}

void WriteBuffer::answer(Entry& entry) {
  while (entry.state != Entry::State::without_frame && !entry.waiting.empty()) finish(entry.waiting.pop());
}

void WriteBuffer::finish(Job& job) const {
  const Time waited = context_.now - job.since;
  job.path.collection = static_cast<Time>(collection_share_ * static_cast<double>(waited));
  job.path.buffer = waited - job.path.collection;
  job.client->on_done(job);
}

// Behind an earlier copy it could only wait, and each later write of the unit would take another frame.
bool WriteBuffer::goes_at_once(const Entry& entry) const {
  return context_.superblocks && entry.state == Entry::State::dirty && entry.programs == 0 &&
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
    Job& job = context_.background_job(Task::write, lpn, this);
    job.buffered = true;
    job.stream = entry.stream;
    job.whole = entry.written.covers(column, context_.unit_size);
    job.edit = job.whole ? Edit{0, unit.tag} : unit.unsent;
    job.host_bytes = std::min(entry.unsent_bytes, context_.unit_size);
    job.note = entry.epoch;
    job.since = context_.now;
    entry.unsent_bytes -= job.host_bytes;
    unit.unsent = {};
    store_.submit(job);
    lpn = Lpn{lpn + 1};
    column += context_.unit_size;
  }
}

void WriteBuffer::on_done(Job& job) {
  Entry& entry = *entries_[by_entry_.divide(job.lpn).quotient];
  collection_share_ =
      std::min(1.0, static_cast<double>(job.path.collection) / static_cast<double>(context_.now - job.since));
  free_frames_ += by_entry_.divide(--entry.programs).remainder == 0;
  if (goes_at_once(entry)) send(entry);
  forget_if_done(entry);
  leave_epoch(job.note, 1);
  context_.jobs.free(job);
  balance();
}

void WriteBuffer::forget_if_done(Entry& entry) {
  if (entry.programs || entry.state != Entry::State::clean) return;
  entries_.erase(entry.number);
  pool_.free(entry);
}

void WriteBuffer::discard(Lpn first, Lpn end) {
  const std::uint32_t per_entry = context_.units_per_entry;
  for (const std::uint64_t number : keys_within(entries_, first / per_entry, end / per_entry))
    discard(*entries_[number]);
  balance();
}

void WriteBuffer::discard(Entry& entry) {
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
  forget_if_done(entry);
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
    finish(*epochs_.front().flush);
}

void WriteBuffer::describe_waits(std::vector<std::string>& lines) const {
  if (!full() && !flushing()) return;
  lines.push_back(fmt::format("{} writes and {} flushes wait for the write buffer's programs",
                              without_frame_.size(), epochs_.size() - 1));
}

}  // namespace nandscope::ftl
