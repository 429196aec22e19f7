#include "ftl/buffer/write_buffer.h"

#include <fmt/core.h>

#include <utility>

namespace nandscope::ftl {

WriteBuffer::WriteBuffer(Context& context, PageStore& store)
    : context_(context),
      store_(store),
      frames_(context.config.write_buffer / context.geometry.page_size),
      free_frames_(frames_) {}

void WriteBuffer::read(Job& job) {
  const auto found = pages_.find(job.lpn);
  if (found == pages_.end()) return store_.submit(job);
  Page& page = found->second;
  if (!page.written.covers(job.column, job.bytes)) {
    job.edit = page.unsent;
    return store_.submit(job);
  }
  ++context_.counters.buffer_read_hits;
  job.tag = page.tag;
  page.waiting.push(job);
  answer(page);
}

void WriteBuffer::write(Job& job) {
  const auto [found, is_new] = pages_.try_emplace(job.lpn);
  Page& page = found->second;
  if (is_new && !job.whole) page.tag = store_.peek(job.lpn);
  page.tag = job.edit.applied_to(page.tag);
  page.unsent = page.unsent.then(job.edit);
  page.written.add(job.column, job.bytes);

  if (page.state == Page::State::clean) {
    page.state = Page::State::without_frame;
    page.position = without_frame_.insert(without_frame_.end(), job.lpn);
    page.epoch = current_epoch();
    ++epochs_.back().pages;
  } else {
    ++context_.counters.buffer_write_hits;
    if (page.state == Page::State::dirty) dirty_.splice(dirty_.end(), dirty_, page.position);
  }
  page.waiting.push(job);
  answer(page);
  balance();
}

void WriteBuffer::answer(Page& page) {
  while (page.state != Page::State::without_frame && !page.waiting.empty()) {
    Job& job = page.waiting.pop();
    job.client->on_done(job);
  }
}

void WriteBuffer::balance() {
  for (; free_frames_ && !without_frame_.empty(); --free_frames_) {
    const Lpn lpn = without_frame_.front();
    Page& page = pages_[lpn];
    dirty_.splice(dirty_.end(), without_frame_, page.position);
    page.state = Page::State::dirty;
    answer(page);
    if (page.epoch != current_epoch()) send(lpn);
  }
  const auto wanted = [this] { return dirty_.size() + without_frame_.size(); };
  if (4 * wanted() <= 3 * frames_) return;
  while (2 * wanted() > frames_ && !dirty_.empty()) send(dirty_.front());
}

void WriteBuffer::send(Lpn lpn) {
  Page& page = pages_[lpn];
  dirty_.erase(page.position);
  page.state = Page::State::clean;
  ++page.programs;

  Job& job = context_.background_job(Task::write, lpn, this);
  job.whole = page.written.covers(0, context_.geometry.page_size);
  job.edit = job.whole ? Edit{0, page.tag} : page.unsent;
  job.note = page.epoch;
  page.unsent = {};
  store_.submit(job);
}

void WriteBuffer::on_done(Job& job) {
  Page& page = pages_[job.lpn];
  if (--page.programs == 0 && page.state == Page::State::clean) pages_.erase(job.lpn);
  ++free_frames_;
  leave_epoch(job.note);
  context_.jobs.free(job);
  balance();
}

void WriteBuffer::discard(Lpn lpn) {
  const auto found = pages_.find(lpn);
  if (found == pages_.end()) return;
  Page& page = found->second;
  const Page::State state = std::exchange(page.state, Page::State::clean);
  if (state != Page::State::clean) {
    (state == Page::State::dirty ? dirty_ : without_frame_).erase(page.position);
    free_frames_ += state == Page::State::dirty;
    answer(page);
    leave_epoch(page.epoch);
  }
  page.tag = zeros_tag;
  page.unsent = {};
  page.written.add(0, context_.geometry.page_size);
  if (page.programs == 0) pages_.erase(found);
  balance();
}

void WriteBuffer::flush(Job& job) {
  epochs_.back().flush = &job;
  epochs_.emplace_back();
  while (!dirty_.empty()) send(dirty_.front());
  finish_flushes();
}

void WriteBuffer::leave_epoch(std::uint64_t epoch) {
  --epochs_[epoch - first_epoch_].pages;
  finish_flushes();
}

void WriteBuffer::finish_flushes() {
  for (; epochs_.front().flush && epochs_.front().pages == 0; epochs_.pop_front(), ++first_epoch_) {
    Job& flush = *epochs_.front().flush;
    flush.client->on_done(flush);
  }
}

void WriteBuffer::describe_waits(std::vector<std::string>& lines) const {
  if (without_frame_.empty() && epochs_.size() == 1) return;
  lines.push_back(fmt::format("{} pages and {} flushes wait for the write buffer's programs",
                              without_frame_.size(), epochs_.size() - 1));
}

}  // namespace nandscope::ftl
