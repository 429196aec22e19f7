#pragma once

#include "ftl/space/space.h"

namespace nandscope::ftl {

/// The jobs that wait for one plane, oldest first.
struct PlaneQueues {
  JobList reads;
  JobList programs;
  JobList collection;
};

/// The array operation that a die gets next, while it is being put together from the die's queues.
class Operation {
 public:
  Operation(const Setup& setup, const Space& space) : setup_(setup), space_(space) {
    members_.reserve(setup.geometry.planes);
  }

  hw::DieId die() const { return die_; }
  std::uint32_t planes() const { return setup_.geometry.planes; }
  const PlaneQueues& waiting(std::uint32_t plane) const { return queues_[plane]; }

  /// False while the plane's programs have to wait for collection.
  bool can_program(std::uint32_t plane) const {
    const PlaneId id = setup_.plane_of(die_, plane);
    return !space_.pressed(id) && space_.has_room(id, Stream::host);
  }

  /// The number in its block of the page that the plane's next program gets.
  std::uint32_t next_page(std::uint32_t plane) const {
    return space_.next_page(setup_.plane_of(die_, plane), Stream::host);
  }

  /// Null if there is none.
  Job* oldest_read() const {
    return oldest(&PlaneQueues::reads, [](std::uint32_t /*plane*/) { return true; });
  }
  /// The same among those that a host read waits for, which leaves out the reads of partial writes.
  Job* oldest_host_read() const {
    Job* best = nullptr;
    for (std::uint32_t plane = 0; plane < planes(); ++plane) {
      Job* read = queues_[plane].reads.front();
      while (read && (read->task != Task::read || read->background)) read = read->next;
      if (read && (!best || read->order < best->order)) best = read;
    }
    return best;
  }
  /// Null if there is none that can go now.
  Job* oldest_program() const {
    return oldest(&PlaneQueues::programs, [this](std::uint32_t plane) { return can_program(plane); });
  }

  /// The older of those two.
  Job* oldest_job() const {
    Job* read = oldest_read();
    Job* program = oldest_program();
    return !read || (program && program->order < read->order) ? program : read;
  }

  /// Takes a waiting job out of its queue, if it can go now and in one operation with those added so far.
  /// A one-pass program brings the next of its queue along, to fill the word line.
  bool add(Job& job) {
    if (job.op == hw::Op::program) {
      if (job.task == Task::write && !can_program(job.row.plane)) return false;
      job.row.page = space_.next_page(job.place.plane, job.stream);
    }
    for (const Job* member : members_) {
      if (member->row.plane == job.row.plane || !hw::can_join(setup_.hardware, *member, job)) return false;
      if (job.op == hw::Op::read && aligned_by_first_touch(*member, job)) return false;
    }
    (queues_[job.row.plane].*queue_of(job)).remove(job);
    members_.push_back(&job);
    return true;
  }

  /// Adds a job, and the head of each other plane's like queue where that makes a multi-plane operation.
  void add_with_partners(Job& job) {
    if (!add(job) || job.op == hw::Op::copy_read) return;
    for (std::uint32_t plane = 0; plane < planes(); ++plane) {
      Job* head = (queues_[plane].*queue_of(job)).front();
      if (head && plane != job.row.plane) add(*head);
    }
  }

  /// Pages placed on first touch line up across planes in the order of reading, which no data that was really
  /// there would do. They may share an operation only if a prefill would have lined them up too.
  bool aligned_by_first_touch(const Job& a, const Job& b) const {
    const auto prefilled_page = [this](const Job& job) {
      return job.lpn / setup_.planes % setup_.geometry.pages;
    };
    return space_.block(a.place.id).placed && space_.block(b.place.id).placed &&
           prefilled_page(a) != prefilled_page(b);
  }

 private:
  friend class Dispatcher;
  using Queue = JobList PlaneQueues::*;

  static Queue queue_of(const Job& job) {
    if (job.task == Task::collect) return &PlaneQueues::collection;
    return job.op == hw::Op::read ? &PlaneQueues::reads : &PlaneQueues::programs;
  }

  template <class Eligible>
  Job* oldest(Queue queue, Eligible eligible) const {
    Job* best = nullptr;
    for (std::uint32_t plane = 0; plane < planes(); ++plane) {
      Job* head = (queues_[plane].*queue).front();
      if (head && (!best || head->order < best->order) && eligible(plane)) best = head;
    }
    return best;
  }

  const Setup& setup_;
  const Space& space_;
  hw::DieId die_;
  PlaneQueues* queues_ = nullptr;
  std::vector<Job*> members_;
};

}  // namespace nandscope::ftl
